package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it", maxFileBytes>>20)

// text returns a file's text, with a line feed at the end of every line.
func (r Reader) text(path string) ([]byte, *Problem) {
	text, err := r.readFile(path)
	for _, lineEnd := range []string{"\r\n", "\r"} {
		if bytes.Contains(text, []byte(lineEnd)) {
			text = bytes.ReplaceAll(text, []byte(lineEnd), newline)
		}
	}
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		at := Position{File: displayName(path), Line: 1, Column: 1}.after(text)
		return nil, &Problem{Position: at, Message: "the file is not UTF-8; save it as UTF-8"}
	case err != nil:
		return nil, new(fileProblem(path, err))
	}
	return text, nil
}

func (r Reader) readFile(path string) ([]byte, error) {
	if path == StdinPath {
		return readText(r.Stdin, 0)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, errTooLarge
	}
	return readText(file, info.Size())
}

// readText decodes as kubectl does, but stops at a byte that kubectl would replace. size is zero where it is not known.
func readText(from io.Reader, size int64) (text []byte, err error) {
	limited := &io.LimitedReader{R: from, N: maxFileBytes + 1}
	decoded := transform.NewReader(limited, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	if size == 0 {
		text, err = io.ReadAll(decoded)
	} else {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(decoded)
		text = buffer.Bytes()
	}
	if limited.N == 0 {
		return nil, errTooLarge
	}
	return text, err
}
