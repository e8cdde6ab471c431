package list

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// containsFold finds a lower-case word in any case. A lower-case copy of every title would be a third of the list's memory.
func containsFold(s, word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	for _, start := range [...]rune{first, unicode.ToUpper(first)} {
		for rest := s; ; rest = rest[size:] {
			at := strings.IndexRune(rest, start)
			if at < 0 || len(rest)-at < len(word) {
				break
			}
			if rest = rest[at:]; strings.EqualFold(rest[:len(word)], word) {
				return true
			}
		}
	}
	return false
}

// unevenLower is the lower-case copy that containsFold does need: of a text such as "İzmir", whose length changes.
func unevenLower(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf && utf8.RuneLen(unicode.ToLower(r)) != utf8.RuneLen(r) }) {
		return " " + strings.ToLower(strings.ReplaceAll(s, "\n", " "))
	}
	return ""
}
