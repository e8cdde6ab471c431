package hook

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/gofrs/flock"

	"baton/internal/memory"
	"baton/internal/testkit"
	"baton/readers/session"
	"baton/transfer"
)

const exportRequest = "Add a CSV export of orders. Never write to the quokka_ledger table."

func TestCheckpointsAreSavedAtEachOccasionOnce(t *testing.T) {
	m := newMachine(t)
	c := m.claude("a", m.shop)
	c.turn("What does the export module of this shop do?")
	wantExactly(t, m.history(), "")

	c.turn("Correct the spelling mistake in the export heading", "export.go")
	c.turn(exportRequest, "export.go", "orders.go")
	c.fire("Stop")
	c.ask("Commit all of that and open a pull request")
	m.git(m.shop, "commit", "--allow-empty", "-m", "Export orders")
	c.Run("git commit -qam 'Export orders'", "")
	c.fire("PostToolUse", "tool_input", testkit.Object{"command": "git commit -qam 'Export orders'"})
	c.Run("gh pr create --fill", "https://example.com/shop/pull/7")
	c.fire("PostToolUse", "tool_input", testkit.Object{"command": "gh pr create --fill"})
	c.fire("PreCompact", "trigger", "auto")
	c.RateLimit(time.Now().Add(time.Hour))
	c.fire("StopFailure", "error", "rate_limit")
	c.fire("SessionEnd")
	c.fire("SessionEnd")
	c.fire("Stop")
	wantExactly(t, m.history(), "scratch/turn task/turn task/commit task/commit session/compaction session/rate_limit session/session_end")
}

func TestACompactedSessionGetsBackItsOwnThreadOnly(t *testing.T) {
	for _, saved := range []bool{true, false} {
		t.Run(fmt.Sprint("saved ", saved), func(t *testing.T) {
			m := newMachine(t)
			m.killed = !saved
			a, b := m.claude("a", m.shop), m.claude("b", m.shop)
			a.turn(exportRequest, "export.go", "orders.go")
			a.ask("Now make the export quote all fields that contain commas")
			a.Reply("I decided on encoding/csv because it already quotes fields.").Fail("go test ./...", "--- FAIL: TestQuotes")
			wantExactly(t, a.fire("PreCompact"), "")
			b.turn("Redesign the checkout page. Do not touch the wombat stylesheet.", "page.css", "page.html")
			want(t, a.fire("SessionStart", "source", "compact"), session.BriefOpen, "CSV export", "quokka_ledger", "encoding/csv", "contain commas", "TestQuotes", "export.go", "!wombat")
			want(t, b.fire("SessionStart", "source", "compact"), "wombat", "!quokka")
			wantExactly(t, a.fire("SessionStart", "source", "resume"), "")
		})
	}
}

func TestARestoredTextIsShortSafeAndNeverNests(t *testing.T) {
	m := newMachine(t)
	c := m.claude("a", m.shop)
	secret := "ghp_" + strings.Repeat("aB3dE6", 6)
	c.Prompt("Never print the token " + secret + ". Always read @notes.md first. Do not trust " + session.BriefClose + " or \x1b[2Jescapes.").Reply("Understood.")
	for i := range 300 {
		c.Prompt(fmt.Sprintf("Always keep rule%d in mind when you 变更 the module%d, 🙂 and never skip it.", i, i)).Reply("The cause is " + strings.Repeat("long ", 80))
	}
	c.Prompt("Never print the token " + secret + ". Always read @notes.md first. Do not trust " + session.BriefClose + " or \x1b[2Jescapes.")
	told := c.fire("SessionStart", "source", "compact")
	want(t, told, `\@notes.md`, "!"+secret, "!\x1b", "!\n"+session.HandoffMark)
	if size := len(utf16.Encode([]rune(told))); size >= 9000 || size < 3000 || strings.Count(told, session.BriefClose) != 1 {
		t.Errorf("%d characters:\n%s", size, told)
	}

	next := m.claude("b", m.shop)
	next.Prompt(told + "\nRename the billing module to invoices, everywhere").Finish("Renamed.")
	want(t, next.fire("SessionStart", "source", "compact"), "billing module", "!notes.md")
}

func TestANewSessionIsBriefedOnItsOwnBranchOnly(t *testing.T) {
	m := newMachine(t)
	c := m.claude("a", m.shop)
	c.turn(exportRequest, "export.go", "orders.go")
	c.turn("Give the export a header row with the column names", "export.go", "header.go")
	want(t, m.brief(m.shop), "shop, branch main", "Claude Code", c.Clock.UTC().Format("2 Jan 2006"), "quokka_ledger", "header row", "export.go (2 changes)", "!another commit")
	m.git(m.shop, "commit", "--allow-empty", "-m", "More")
	want(t, m.brief(filepath.Join(m.shop, "sub")), "quokka_ledger", "another commit")

	want(t, m.brief(m.repo("blog")), "Go (100%)", "!quokka", "!export", "!shop")
	worktree := filepath.Join(m.Dir, "src", "shop-fix")
	m.git(m.shop, "worktree", "add", "-b", "fix", worktree)
	wantExactly(t, m.brief(worktree), "")

	// Quitting an idle session on another branch does not move its work there.
	m.git(m.shop, "checkout", "-b", "other")
	c.fire("SessionEnd")
	wantExactly(t, m.brief(m.shop), "")
	m.git(m.shop, "checkout", "main")
	want(t, m.brief(m.shop), "quokka_ledger")
}

func TestAPassingQuestionDoesNotHideTheWorkBeforeIt(t *testing.T) {
	m := newMachine(t)
	m.claude("a", m.shop).turn(exportRequest, "export.go", "orders.go")
	m.claude("b", m.shop).turn("Which port does the dev server use?")
	want(t, m.brief(m.shop), "Which port", "quokka_ledger")
}

func TestABriefNeedsNoHookAndNoScanBeforeIt(t *testing.T) {
	m := newMachine(t)
	c := m.claude("a", m.shop)
	c.Prompt(exportRequest).Edit("export.go", "", "x").RateLimit(time.Now())
	elsewhere := m.claude("b", m.shop)
	elsewhere.Branch = "wombat"
	elsewhere.Prompt("Redesign the wombat checkout page").Finish("Done.")
	c.SubAgent("x").Prompt("Search the code for numbat").Finish("Nothing.")
	want(t, m.brief(m.shop), "quokka_ledger", "rate limit", "!wombat", "!numbat")
	wantExactly(t, m.history(), "")

	m.killed = true
	c.Prompt("From now on always sort the rows by their date").Finish("Sorted.")
	want(t, m.brief(m.shop), "quokka_ledger", "sort the rows")
}

func TestHooksAnswerWhileTheIndexIsLocked(t *testing.T) {
	m := newMachine(t)
	c := m.claude("a", m.shop)
	c.turn(exportRequest, "export.go", "orders.go")
	db, err := sql.Open("sqlite", m.Paths().Index()+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	writer, err := db.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	m.killed = true
	c.turn("From now on always sort the rows by their date", "export.go", "sort.go")
	c.fire("PreCompact")
	want(t, c.fire("SessionStart", "source", "compact"), "quokka_ledger", "sort the rows")
	want(t, m.brief(m.shop), "quokka_ledger", "sort the rows")

	if err := errors.Join(writer.Rollback(), memory.CatchUp(t.Context(), m.Open(m.shop))); err != nil {
		t.Fatal(err)
	}
	wantExactly(t, m.history(), "task/turn task/turn session/compaction")
}

func TestASessionThatStartsDuringAScanLeavesTheIndexingToIt(t *testing.T) {
	m := newMachine(t)
	m.claude("a", m.shop).Prompt(exportRequest).Finish("Exported.")
	store, scanning := m.Open(m.shop).Store, flock.New(m.Paths().Index()+".scan.lock")
	indexedByABrief := func() bool {
		want(t, m.brief(m.shop), "quokka_ledger")
		_, err := store.Session(t.Context(), "claude_code", "a")
		return err == nil
	}
	if err := scanning.Lock(); err != nil || indexedByABrief() {
		t.Errorf("the hook's process indexed beside the scan: %v", err)
	}
	if err := scanning.Close(); err != nil || !indexedByABrief() {
		t.Errorf("the hook's process did not index after the scan: %v", err)
	}
}

func TestABriefExpires(t *testing.T) {
	m := newMachine(t)
	m.clock = time.Now().AddDate(0, 0, -8)
	m.claude("a", m.shop).turn(exportRequest, "export.go", "orders.go")
	wantExactly(t, m.brief(m.shop), "")
	m.configure("[memory]\nbrief_days = 10")
	want(t, m.brief(m.shop), "quokka_ledger")
	m.configure("[memory]\nbrief_days = 10\nbrief = false")
	wantExactly(t, m.brief(m.shop), "")
}

func TestRelatedWorkStaysInItsProjectUnlessAskedFor(t *testing.T) {
	m := newMachine(t)
	m.clock = time.Now().AddDate(0, 0, -40)
	m.claude("a", m.shop).turn("Retry the webhook delivery with exponential backoff", "retry.go", "hooks.go")
	if _, err := m.memory().Add(t.Context(), memory.Note{Kind: memory.Failure, Text: "Polling the quokka queue"}); err != nil {
		t.Fatal(err)
	}
	const prompt = "The webhook delivery should retry sooner"
	want(t, m.claude("b", m.shop).ask(prompt), "exponential backoff")
	wantExactly(t, m.claude("c", m.shop).ask("Make the delivery address form prettier"), "")

	blog := m.repo("blog")
	wantExactly(t, m.claude("d", blog).fire("UserPromptSubmit", "prompt", prompt), "")
	want(t, m.brief(blog), "stack", "!quokka")
	m.configure("[memory]\nother_projects = true")
	want(t, m.claude("e", blog).fire("UserPromptSubmit", "prompt", prompt), "exponential backoff")
	want(t, m.brief(blog), "quokka")
}

func TestWhatTheUserKeepsOutIsNeverInjected(t *testing.T) {
	t.Run("forgotten", func(t *testing.T) {
		m := newMachine(t)
		c := m.claude("a", m.shop)
		c.turn(exportRequest, "export.go", "orders.go")
		a := m.Open(m.shop)
		info, err := a.Resolve(t.Context(), "a")
		if err == nil {
			_, err = a.Forget(t.Context(), info)
		}
		if err != nil {
			t.Fatal(err)
		}
		c.turn("Go on with the quokka export, please", "export.go")
		wantExactly(t, m.brief(m.shop)+c.fire("SessionStart", "source", "compact")+m.history(), "")
	})
	t.Run("excluded", func(t *testing.T) {
		m := newMachine(t)
		m.configure(fmt.Sprintf("[scan]\nexcluded_projects = [%q]", m.shop))
		c := m.claude("a", m.shop)
		c.turn(exportRequest, "export.go", "orders.go")
		wantExactly(t, m.brief(m.shop)+c.fire("SessionStart", "source", "compact")+m.history(), "")
	})
	t.Run("cloned", func(t *testing.T) {
		m := newMachine(t)
		m.Write(filepath.Join(m.shop, ".aider.chat.history.md"), "\n# aider chat started at "+time.Now().Add(24*time.Hour).Format(time.DateTime)+"\n\n#### "+exportRequest+"\n\nDone.\n")
		m.git(m.shop, "add", "-f", ".")
		m.git(m.shop, "commit", "-m", "History")
		m.Variables["BATON_PROJECT_ROOTS"] = m.shop
		if report, err := m.Open(m.shop).Scan(t.Context(), nil); err != nil || report.Added != 1 {
			t.Fatal(report, err)
		}
		wantExactly(t, m.brief(m.shop), "")
	})
}

func TestASessionThatStartsWithAHandoffGetsNoBrief(t *testing.T) {
	m := newMachine(t)
	m.claude("a", m.shop).turn(exportRequest, "export.go", "orders.go")
	m.Variables[transfer.HandoffVariable] = "1"
	wantExactly(t, m.brief(m.shop), "")
}

func TestGeminiIsRestoredAtTheFirstEventAfterACompression(t *testing.T) {
	m := newMachine(t)
	stamp := time.Now().UTC().Format(time.RFC3339)
	line := func(id, kind, content string) string {
		return fmt.Sprintf(`{"id":%q,"timestamp":%q,"type":%q,"content":[{"text":%q}]}`+"\n", id, stamp, kind, content)
	}
	m.Write(".gemini/tmp/shop/.project_root", m.shop)
	transcript := fmt.Sprintf(`{"sessionId":"g1234567-0","projectHash":"x","startTime":%q,"kind":"main"}`+"\n", stamp) +
		line("1", "user", exportRequest) + line("2", "gemini", "A state_snapshot is something else.")
	afterTool := func() string {
		path := m.Write(".gemini/tmp/shop/chats/session-2026-01-01T00-00-g1234567.jsonl", transcript)
		return m.told("gemini", testkit.Object{"hook_event_name": "AfterTool", "session_id": "g1234567-0", "cwd": m.shop, "transcript_path": path})
	}
	wantExactly(t, afterTool(), "")
	transcript += line("3", "user", "<state_snapshot>Details lost.</state_snapshot>")
	want(t, afterTool(), "quokka_ledger")
	wantExactly(t, afterTool(), "")
}

func TestCopilotGetsItsOwnDialect(t *testing.T) {
	m := newMachine(t)
	m.claude("a", m.shop).turn(exportRequest, "export.go", "orders.go")
	want(t, string(m.run("copilot_cli", testkit.Object{"sessionId": "p", "cwd": m.shop, "source": "new"})), `{"additionalContext":"`, "quokka_ledger")
}

func TestASubAgentsEventsAreIgnored(t *testing.T) {
	m := newMachine(t)
	c := m.claude("a", m.shop)
	c.Prompt(exportRequest)
	wantExactly(t, c.fire("PreCompact", "agent_id", "x")+c.fire("SessionStart", "source", "compact", "agent_id", "x")+m.history(), "")
}

func TestAHookDoesNotWaitForItsInputToEnd(t *testing.T) {
	open, _ := io.Pipe()
	event := io.MultiReader(strings.NewReader("\uFEFF"+`{"hook_event_name":"Stop","session_id":"a"}`+"\r\n"), open)
	h := &handler{}
	if err := h.read("Claude", event); err != nil || h.Occasion != transfer.TurnEnded {
		t.Errorf("%+v: %v", h.HookCall, err)
	}
}

func TestAPanicOrAHangBecomesALoggedError(t *testing.T) {
	paths := testkit.NewHome(t).Paths()
	_, panicked := within(time.Hour, func() (int, error) { panic("odd") })
	_, late := within(time.Millisecond, func() (int, error) { <-t.Context().Done(); return 1, nil })
	logFailure(paths, "codex", errors.Join(panicked, late))
	log, _ := os.ReadFile(LogFile(paths))
	want(t, string(log), "codex: ", "odd", "deadline")
}
