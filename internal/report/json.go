package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// JSON writes the whole report as one object.
func JSON(w io.Writer, r *Report) error {
	whole := *r
	whole.Results = append([]Result{}, r.Results...) // Scripts expect a list, and not null.
	return WriteJSON(w, whole)
}

// WriteJSON writes a value indented, and escapes all that a terminal would act on or hide.
func WriteJSON[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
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
	_, err := w.Write(safe)
	return err
}
