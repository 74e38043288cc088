package launcher

import (
	"strings"

	"github.com/muster-dev/muster/internal/launcher/word"
)

// An argparse is the part of a Python program's parser that matters here. Hyphens and underscores are alike to it,
// and it takes any unique prefix: where the real one does not, the program fails at once and waits for nobody.
type argparse struct {
	// valued lists the options of interest, each by all its names. One that is not listed is taken to have a value.
	valued [][]string
	// switches lists the options without a value. If there is a script, it must list them all.
	switches [][]string
	// script is set if the first operand ends the options, and the rest is that script's.
	script bool
	// exact is set if prefixes are refused.
	exact bool
}

func (p *argparse) parse(args []word.Word) *flags {
	f := &flags{given: map[string]flag{}}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, attached, joined := strings.Cut(arg.Text, "=")
		if isFlag(name) && strings.Contains(name, " ") { // Several words in one: what was meant is not what is read.
			f.open = true
			break
		}
		if !isFlag(name) || !arg.With(name).Known() {
			// An unknown word may hold any flags, unless it is plainly the path of a file.
			f.open = f.open || strings.Contains(name, word.Gap) && !isPath(arg.Text)
			if p.script {
				break
			}
			continue
		}
		option, isSwitch := p.find(name)
		value := arg.With(word.Gap)
		switch {
		case isSwitch:
			value.Text = "1"
		case joined:
			value.Text = attached
		case len(args) > 0 && !isFlag(args[0].Text) && (option != "" || takesNext(name, args[0])):
			value, args = args[0], args[1:]
		}
		if option != "" {
			f.given[option] = flag{name: name, value: value}
		}
	}
	return f
}

func isFlag(text string) bool {
	return len(text) > 1 && text[0] == '-' && text != "--" && (text[1] < '0' || text[1] > '9')
}

func isPath(text string) bool {
	return strings.HasPrefix(text, "/") || strings.HasPrefix(text, word.Gap+"/") || strings.HasSuffix(text, ".py")
}

// takesNext guesses for an option that is not listed. One such as -t3 has its value already, and before a Python file
// it is more likely a switch of a newer release.
func takesNext(name string, next word.Word) bool {
	return (name[1] == '-' || len(name) == 2) && !strings.HasSuffix(next.Text, ".py")
}

// find returns the first name of the option that a flag means, or "".
func (p *argparse) find(name string) (option string, isSwitch bool) {
	ambiguous := false
	for kind, options := range [][][]string{p.valued, p.switches} {
		for _, names := range options {
			for _, full := range names {
				switch {
				case !abbreviates(name, full):
				case len(name) == len(full):
					return names[0], kind == 1
				case !p.exact && name[1] == '-':
					ambiguous = ambiguous || option != "" && option != names[0]
					option, isSwitch = names[0], kind == 1
				}
			}
		}
	}
	if ambiguous {
		return "", false
	}
	return option, isSwitch
}

func abbreviates(name, full string) bool {
	if len(name) > len(full) {
		return false
	}
	for i := range len(name) {
		if a, b := name[i], full[i]; a != b && (a != '_' || b != '-') && (a != '-' || b != '_') {
			return false
		}
	}
	return true
}
