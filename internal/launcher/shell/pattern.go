package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// matches reports whether a value fits a pattern.
func (sh *shell) matches(value, pattern word.Word) truth {
	if pattern.Text == "*" {
		return yes
	}
	// path.Match knows no [!a], [[:digit:]] or []a].
	_, class, _ := strings.Cut(pattern.Text, "[")
	if !value.Known() || !pattern.Known() || strings.ContainsAny(class, "!^[") ||
		!sh.spend(1+len(value.Text)*len(pattern.Text)/(8*bytesPerStep)) {
		return maybe
	}
	// A slash is nothing special to the shell.
	matched, err := path.Match(strings.ReplaceAll(pattern.Text, "/", "\x00"), strings.ReplaceAll(value.Text, "/", "\x00"))
	if err != nil {
		return maybe
	}
	return truthOf(matched)
}

// trim is ${X#p}, ${X##p}, ${X%p} and ${X%%p}.
func (sh *shell) trim(value, pattern word.Word, op syntax.ParExpOperator) word.Word {
	if !value.Known() {
		return value.With(word.Gap)
	}
	prefix := op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
	for i := range len(value.Text) + 1 {
		cut := i
		if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
			cut = len(value.Text) - i
		}
		gone, kept := value.Text[:cut], value.Text[cut:]
		if !prefix {
			gone, kept = kept, gone
		}
		switch sh.matches(value.With(gone), pattern) {
		case yes:
			return value.With(kept)
		case maybe:
			return value.With(word.Gap)
		}
	}
	return value
}
