package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"baton/internal/app"
	"baton/tui/ui"
)

const spareThreads = 2

// Run shows the dashboard on a terminal until the user quits.
func Run(ctx context.Context, a *app.App, in, out *os.File) error {
	// Ctrl-C in a launched tool reaches baton too, and must not end it. Bubble Tea handles signals itself.
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	choice := strings.ToLower(a.Config.Dashboard.Theme)
	o := Options{Profile: termenv.NewOutput(out, termenv.WithTTY(true)).EnvColorProfile()}
	o.Dark = choice == "dark" || choice == "auto" && guessDark(os.Getenv("COLORFGBG"))
	o.Width, o.Height, _ = term.GetSize(int(out.Fd())) // Bubble Tea asks again
	if err := a.Store.SpareMemory(); err != nil {
		return err
	}
	d, err := New(ctx, a, o)
	if err != nil {
		return err
	}
	// With threads to spare a key runs at once; Go would have it wait for the turn of a scan's worker to end.
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
	go keepHeapSmall(ctx)
	program := tea.NewProgram(&screen{Dashboard: d, out: out},
		tea.WithInput(in), tea.WithOutput(frameless{out}), tea.WithFPS(1), tea.WithAltScreen(), tea.WithMouseCellMotion())
	go func() {
		// Windows delivers the answer as keys, and the Linux console has none.
		if choice == "auto" && o.Profile != termenv.Ascii && runtime.GOOS != "windows" && os.Getenv("TERM") != "linux" {
			program.Send(ui.Step(ui.Do(func() { _, _ = out.WriteString(ansi.RequestBackgroundColor) })))
		}
		d.watch(ctx, program.Send)
	}()
	if _, err = program.Run(); errors.Is(err, tea.ErrInterrupted) {
		return context.Canceled
	}
	return err
}

// watch runs beside the screen. It starts after the first scan, as two surveys at once would double the memory.
func (d *Dashboard) watch(ctx context.Context, send func(tea.Msg)) {
	select {
	case <-d.scannedOnce:
	case <-ctx.Done():
		return
	}
	err := d.shell.App.Follow(ctx, func() { send(ui.FilesChanged{}) }, func() { send(ui.Step(d.sync)) })
	if ctx.Err() == nil {
		send(ui.Step(func() tea.Cmd { return d.shell.Fail(fmt.Errorf("live updates have stopped; r rescans: %w", err)) }))
	}
}

// launch lends the terminal to a program. Bubble Tea does not turn the mouse on again, nor off what that program left on.
func (d *Dashboard) launch(l ui.Launch) tea.Cmd {
	return tea.Exec(lent{l.Cmd}, func(err error) tea.Msg { return ui.Returned{Launch: l, Err: err} })
}

func (d *Dashboard) takeBack(r ui.Returned) tea.Cmd {
	d.feed.returned = !d.feed.handedOff.IsZero()
	return tea.Batch(tea.EnableMouseCellMotion, r.Done(r.Err))
}

// lent is a tea.ExecCommand that leaves the terminal as it found it, however its program ends.
type lent struct{ *exec.Cmd }

func (l lent) SetStdin(r io.Reader)  { l.Stdin = r }
func (l lent) SetStderr(w io.Writer) { l.Stderr = w }

// SetStdout passes on the terminal itself, since the program would get a pipe for anything else.
func (l lent) SetStdout(w io.Writer) {
	if wrapped, ok := w.(frameless); ok {
		w = wrapped.File
	}
	l.Stdout = w
}

func (l lent) Run() error {
	if file, ok := l.Stdin.(*os.File); ok {
		if state, err := term.GetState(int(file.Fd())); err == nil {
			defer func() { _ = term.Restore(int(file.Fd()), state) }() // a terminal that is gone needs none
		}
	}
	err := l.Cmd.Run()
	_, _ = io.WriteString(l.Stdout, ansi.DisableKittyKeyboard+ansi.ResetModifyOtherKeys+ansi.ResetModeFocusEvent+ansi.ResetModeMouseAnyEvent+ansi.ResetStyle)
	return err
}
