package launcher

import (
	"math"
	"strconv"
	"strings"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// A flag is a value and the name under which it was given.
type flag struct {
	name  string
	value word.Word
}

// flags is what a launcher's arguments and variables say.
type flags struct {
	// given is keyed by each option's first name.
	given map[string]flag
	// open is set if there may be more: a word is unknown, or a file holds settings. What is given still counts, since
	// few write a flag twice, but no default does.
	open bool
}

// fallBack lets a variable stand for an option that no flag gives.
func (f *flags) fallBack(option string, env word.Environment, variable string) {
	if f.has(option) {
		return
	}
	if value, ok := env.Lookup(variable); ok {
		if f.open {
			value.Text = word.Gap
		}
		f.given[option] = flag{name: variable, value: value}
	}
}

func (f *flags) has(option string) bool {
	_, ok := f.given[option]
	return ok
}

// partial returns an option's text, which may have gaps.
func (f *flags) partial(option, fallback string) Setting[string] {
	if given, ok := f.given[option]; ok {
		return Setting[string]{Value: given.value.Text, State: Given, Name: given.name, Origin: given.value.Origin, From: given.value.From}
	}
	if f.open {
		return Setting[string]{Name: option}
	}
	return Setting[string]{Value: fallback, State: Default, Name: option}
}

// text returns an option's value. A fallback of word.Gap is a default that cannot be known.
func (f *flags) text(option, fallback string) Setting[string] {
	s := f.partial(option, fallback)
	return textOf(s, s.Value)
}

func (f *flags) number(option, fallback string) Setting[int] {
	s := f.partial(option, fallback)
	return numberOf(s, s.Value)
}

// enabled returns a switch, which a variable sets with any number but 0.
func (f *flags) enabled(option string) Setting[bool] {
	s := f.number(option, "0")
	return derive(s, s.Value != 0, true)
}

func textOf(s Setting[string], text string) Setting[string] {
	return derive(s, text, !strings.Contains(text, word.Gap))
}

func numberOf(s Setting[string], text string) Setting[int] {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	return derive(s, int(n), err == nil && n >= 0)
}

// address splits host:port, [host]:port or a bare host.
func address(s Setting[string]) (Setting[string], Setting[int]) {
	host, port := strings.TrimSpace(s.Value), ""
	if i := strings.LastIndexByte(host, ':'); i >= 0 && !strings.HasSuffix(host, "]") {
		host, port = host[:i], host[i+1:]
	}
	if strings.HasPrefix(host, "[") {
		host = strings.Trim(host, "[]")
	}
	return textOf(s, host), numberOf(s, port)
}

// product multiplies settings. It has the place of the first that is given.
func product(factors ...Setting[int]) Setting[int] {
	first, total := factors[0], int64(1)
	for _, factor := range factors {
		if total *= int64(factor.Value); !factor.Known() || total > math.MaxInt32 {
			return Setting[int]{}
		}
		if first.State != Given && factor.State == Given {
			first = factor
		}
	}
	return derive(first, int(total), true)
}
