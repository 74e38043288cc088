// Package word holds text that may be only partly known before a pod runs, with the place where the user wrote it.
package word

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Gap stands in a word for a stretch that cannot be known, so that "--port=" + Gap still names its flag. Unicode
// keeps this character for a program's own use, and a user who writes it only makes a word unknown.
const Gap = "\uFDD0"

// A Word is an argument, or the value of a variable.
type Word struct {
	Text string
	// Origin is where the word is written. All words of a script have the script's.
	Origin Origin
	// From is the entry of env that gave the word some of its text, if any did.
	From Origin
}

// Unknown is a word of which nothing is known.
var Unknown = Word{Text: Gap}

// Known reports whether the whole text is known.
func (w Word) Known() bool { return !strings.Contains(w.Text, Gap) }

// With returns a word from the same place with another text.
func (w Word) With(text string) Word {
	w.Text = text
	return w
}

// Base returns what follows the last slash: the name of the program, if the word is a path to one.
func (w Word) Base() string { return w.Text[strings.LastIndexByte(w.Text, '/')+1:] }

// A List is one of a container's lists of text.
type List uint8

// The lists. Their zero value is none of them.
const (
	Command List = iota + 1
	Args
	Env
)

func (l List) String() string {
	return [...]string{Command: "command", Args: "args", Env: "env"}[l]
}

// An Origin is an entry of a list, in the container that was read. The zero Origin is no place.
type Origin struct {
	List  List
	Index int32
}

// Path returns the entry's path under that of its container.
func (o Origin) Path(container *field.Path) *field.Path {
	if o.List == 0 {
		return container
	}
	return container.Child(o.List.String()).Index(int(o.Index))
}

func (o Origin) String() string {
	if o.List == 0 {
		return ""
	}
	return o.List.String() + "[" + strconv.Itoa(int(o.Index)) + "]"
}

// An Environment holds the variables of a process.
type Environment interface {
	// Lookup returns false if nothing in the pod sets the variable, and an unknown word if something may.
	Lookup(name string) (Word, bool)
}
