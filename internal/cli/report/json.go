package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const indent = "  "

// JSON writes the whole report as one object.
func JSON(w io.Writer, r *Report) error {
	shell := *r
	shell.Results = []Result{}
	return WriteJSONList(w, shell, "results", slices.Values(r.Results))
}

// WriteJSON writes a value indented, and escapes all that a terminal or a CI runner would act on, or that would be hidden.
func WriteJSON[T any](w io.Writer, value T) error {
	encoded, err := encodeJSON(value, "")
	if err == nil {
		_, err = w.Write(encoded)
	}
	return err
}

// WriteJSONList is WriteJSON for a value with one long list, of which it holds one item at a time. The
// shell is that value with the list empty, and key is the list's name.
func WriteJSONList[Shell, Item any](w io.Writer, shell Shell, key string, items iter.Seq[Item]) error {
	encoded, err := encodeJSON(shell, "")
	if err != nil {
		return err
	}
	before, after, found := bytes.Cut(encoded, []byte(`"`+key+`": []`))
	if !found {
		return fmt.Errorf("%T has no empty list %q", shell, key)
	}
	margin := string(before[bytes.LastIndexByte(before, '\n')+1:])
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s%q: [", before, key)
	separator, closing := "", ""
	for item := range items {
		if encoded, err = encodeJSON(item, margin+indent); err != nil {
			return err
		}
		if _, err = fmt.Fprintf(out, "%s\n%s%s", separator, margin+indent, bytes.TrimSpace(encoded)); err != nil {
			return err
		}
		separator, closing = ",", "\n"+margin
	}
	fmt.Fprintf(out, "%s]%s", closing, after)
	return out.Flush()
}

func encodeJSON[T any](value T, margin string) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	safe := make([]byte, 0, encoded.Len())
	for _, r := range encoded.String() {
		if r == '\n' || unicode.IsPrint(r) {
			safe = utf8.AppendRune(safe, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	if HasCommand(safe) {
		return EscapeCommands(safe), nil
	}
	return safe, nil
}
