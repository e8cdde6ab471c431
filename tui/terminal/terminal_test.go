//go:build unix

package terminal

import (
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"baton/internal/testkit"
)

func shop(t *testing.T) (*testkit.Home, string) {
	t.Parallel()
	home := testkit.NewHome(t)
	dir := home.Project("shop")
	home.Chat("cart", dir).Prompt("Fix the cart").Reply("The total is right now.")
	return home, dir
}

func TestStartGrowResizeAndQuit(t *testing.T) {
	home, dir := shop(t)
	screen := start(t, command(home.Dir, dir), "").Await("The total is right now.")
	home.Chat("new", dir).Prompt("Add coupons").Reply("Added.")
	screen.Await("Add coupons").Resize(20, 4).Await("Too small").Resize(80, 24).Await("Fix the cart").Press("q").EndsWhole()
	if strings.Contains(screen.Output(), "\x00") {
		t.Error("Bubble Tea's empty frame was written over the dashboard")
	}
}

// A library that asks the terminal a question and waits for the answer also swallows the keys typed ahead.
func TestASilentTerminalIsNotWaitedFor(t *testing.T) {
	home, dir := shop(t)
	start(t, command(home.Dir, dir), "?").Await("Transfer to another tool").Press("\x03").EndsWhole()

	listing := start(t, command(home.Dir, dir, "ls"), "").Await("Fix the cart")
	if listing.EndsWhole(); strings.Contains(listing.Output(), "\x1b]11;?") || strings.Contains(listing.Output(), "\x1b[6n") {
		t.Errorf("a command queried the terminal: %q", listing.Output())
	}
}

func TestALightTerminalGetsTheLightTheme(t *testing.T) {
	const lightViolet = "38;2;109;63;214"
	home, dir := shop(t)
	cmd := command(home.Dir, dir)
	cmd.Env = append(cmd.Env, "COLORTERM=truecolor")
	start(t, cmd, "").Await(ansi.RequestBackgroundColor).Press("\x1b]11;rgb:ffff/ffff/ffff\x1b\\").Await(lightViolet).Press("q").EndsWhole()
}

func TestTheTerminalIsWholeAfterALaunchedTool(t *testing.T) {
	for name, run := range map[string]struct{ script, keys, shows string }{
		"that ends":           {`echo ready; read line; test "$line" = hello && test -t 0 && test -t 1`, "hello\r", "Back from Codex."},
		"that is interrupted": {`echo ready; read line`, "\x03", "Back from Codex."},
		"that leaves a mess":  {`stty raw -echo; printf '\033[?1003h\033[?25lready'; exit 3`, "", "exit status 3"},
	} {
		t.Run(name, func(t *testing.T) {
			home, dir := shop(t)
			home.Install("codex", run.script)
			start(t, command(home.Dir, dir), "").Await("The total is right now.").Press("t").Await("<handoff>").Press("\r").
				Await("ready").Press(run.keys).Await(run.shows).Press("q").EndsWhole()
		})
	}
}

func TestTheTerminalIsWholeAfterASignal(t *testing.T) {
	home, dir := shop(t)
	screen := start(t, command(home.Dir, dir), "").Await("Fix the cart")
	must(t, screen.Cmd.Process.Signal(syscall.SIGTERM))
	screen.EndsWhole()
}

func TestOneCtrlCEndsAQuestion(t *testing.T) {
	for question, line := range map[string]string{
		"[y/N]":    "install",
		"Ctrl-D":   "paste --from -",
		"Password": "team signup --server http://127.0.0.1:1 --email dev@example.com",
	} {
		t.Run(line, func(t *testing.T) {
			home, dir := shop(t)
			home.Install("codex", "")
			screen := start(t, command(home.Dir, dir, strings.Fields(line)...), "").Await(question).Press("\x03")
			if err := screen.Cmd.Wait(); screen.Cmd.ProcessState.ExitCode() != 130 {
				t.Errorf("baton ended with %v", err)
			}
		})
	}
}
