package list

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAWordIsFoundAsInALowerCaseCopy(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aAiIİéÉжЖßẞ設…"))
	rapid.Check(t, func(t *rapid.T) {
		title := rapid.StringOfN(letters, 0, 12, -1).Draw(t, "title")
		word := strings.ToLower(rapid.StringOfN(letters, 1, 2, -1).Draw(t, "word"))
		if got, want := containsFold(unevenLower(title)+"\n"+title, word), strings.Contains(strings.ToLower(title), word); got != want {
			t.Fatalf("found: %t, want %t", got, want)
		}
	})
}
