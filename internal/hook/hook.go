// Package hook answers the hooks of coding agents.
//
// An agent waits for its hook, so a hook never writes to the index, starts git or uses the network.
// It reads what the model is to be told, queues the rest, and leaves that to a detached process.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"baton/internal/app"
	"baton/internal/config"
	"baton/internal/llm"
	"baton/internal/platform"
	"baton/internal/text"
	"baton/readers"
	"baton/readers/session"
	"baton/storage"
	"baton/transfer"
	"baton/transfer/targets"
)

const (
	// Deadline is when a hook gives up and prints nothing.
	Deadline = 2 * time.Second
	// MaxContext is the most characters that a hook injects. Claude Code shows only a preview of 10,000.
	MaxContext = 8900
	maxInput   = 64 << 20
)

// Run answers one event of a tool. Whatever goes wrong is logged, since a failing hook would hold up the agent.
func Run(ctx context.Context, tool string, stdin io.Reader, stdout io.Writer) {
	paths, err := config.Locate()
	if err != nil || os.Getenv(llm.GuardVariable) != "" {
		return
	}
	defer storage.TakeRightOfWay(paths.Index())()
	h := &handler{paths: paths, open: sync.OnceValues(app.Open), detach: detach}
	output, err := within(Deadline, func() ([]byte, error) { return h.answer(ctx, tool, stdin) })
	if len(output) > 0 {
		_, writeErr := stdout.Write(append(output, '\n'))
		err = errors.Join(err, writeErr)
	}
	logFailure(paths, tool, err)
}

var errLate = errors.New("gave up at the deadline")

// within abandons a call that runs too long, and makes an error of a panic, whose exit code would block a prompt.
func within[T any](limit time.Duration, call func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if fault := recover(); fault != nil {
				o.err = fmt.Errorf("baton failed, which is a bug: %v\n%s", fault, debug.Stack())
			}
			done <- o
		}()
		o.value, o.err = call()
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-time.After(limit):
		var none T
		return none, errLate
	}
}

// handler is one run of a hook.
type handler struct {
	paths  config.Paths
	open   func() (*app.App, error) // what it opens lasts until the process ends
	detach func(Job) error

	Job
	target transfer.Target
	// deferred says that the event has left work for the detached process.
	deferred bool
}

func (h *handler) answer(ctx context.Context, toolName string, stdin io.Reader) ([]byte, error) {
	if err := h.read(toolName, stdin); err != nil || h.Occasion == "" {
		return nil, err
	}
	told, err := h.act(ctx)
	news, newsErr := h.news(ctx, MaxContext-utf8.RuneCountInString(told))
	told, err = told+news, errors.Join(err, newsErr)
	if h.deferred {
		err = errors.Join(err, h.detach(h.Job))
	}
	if told = strings.TrimSpace(told); told == "" || !h.Injects {
		return nil, err
	}
	output, encodeErr := h.target.Hooks.Encode(h.Event, enclose(told, h.target.CLI.AnyAt))
	return output, errors.Join(err, encodeErr)
}

// read takes one JSON value, so that it does not wait for a tool to close the pipe.
func (h *handler) read(toolName string, stdin io.Reader) (err error) {
	tool, _ := readers.Tool(toolName)
	if h.target, _ = targets.Of(tool.ID); h.target.Hooks.Decode == nil {
		return fmt.Errorf("%q is no tool with hooks; `baton install` writes the right command", toolName)
	}
	var input json.RawMessage
	decoded := transform.NewReader(io.LimitReader(stdin, maxInput), unicode.BOMOverride(transform.Nop))
	if err = json.NewDecoder(decoded).Decode(&input); err == nil {
		h.HookCall, err = h.target.Hooks.Read(input)
	}
	if err != nil {
		return fmt.Errorf("read the event on stdin: %w", err)
	}
	dir, _ := os.Getwd() // a deleted folder is no project
	h.Tool, h.CWD = tool.ID, cmp.Or(h.CWD, dir)
	return nil
}

// enclose marks a text as baton's, and keeps what it quotes from ending the mark or attaching a file.
func enclose(told string, anyAt bool) string {
	told = strings.NewReplacer(session.BriefOpen, "(baton-brief)", session.BriefClose, "(/baton-brief)").Replace(told)
	told = text.Clip(transfer.Defuse(told, anyAt), MaxContext-len(session.BriefOpen+session.BriefClose)-2)
	return session.BriefOpen + "\n" + told + "\n" + session.BriefClose
}

func detach(job Job) error {
	encoded, err := json.Marshal(job)
	if err == nil {
		_, err = platform.Detach(nil, "hook", JobFlag, string(encoded))
	}
	return err
}
