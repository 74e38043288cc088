// Package words builds the parts of messages that people read, and searches text for words.
package words

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Count writes a number with its noun.
func Count[N int | int32 | int64 | uint | float64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatFloat(float64(n), 'f', 0, 64) + " " + noun
}

// Join gives "a, b or c".
func Join(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// Printable spells out what a terminal would act on or hide, line breaks too.
func Printable(text string) string {
	var printable strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			printable.WriteRune(r)
		} else {
			printable.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return printable.String()
}

// Cut keeps a text within a number of bytes, and valid.
func Cut(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest-len("...")], "") + "..."
}

// AnyIn says whether a text holds any of the words, be it as part of another.
func AnyIn(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
