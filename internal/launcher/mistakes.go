package launcher

import "github.com/muster-dev/muster/internal/launcher/word"

// A MistakeKind is a way in which text does not reach a program as its author meant.
type MistakeKind uint8

// The kinds of mistake.
const (
	// DefinedLater is a $(NAME) in env, where NAME comes further down.
	DefinedLater MistakeKind = iota + 1
	// Undefined is a $(NAME) that nothing defines.
	Undefined
	// NoShell is a $NAME or ${NAME} that no shell will expand.
	NoShell
	// WholeLine is several words written as one.
	WholeLine
	// SplitScript is a word after the script of sh -c, which the script never reads.
	SplitScript
)

// A Mistake names a place and a variable, and never holds a value.
type Mistake struct {
	Kind   MistakeKind
	Origin word.Origin
	// Variable is empty for a mistake about words.
	Variable string
	// Declared is set if the container's env has the variable.
	Declared bool
	// Run is set if a shell runs the leftover $(NAME) as a command.
	Run bool
}

// Mistakes returns the container's mistakes in variables and words, each variable once for each place.
func (c *Container) Mistakes() []Mistake {
	if c.mistakes == nil {
		c.mistakes = new(c.findMistakes())
	}
	return *c.mistakes
}

func (c *Container) findMistakes() []Mistake {
	var mistakes []Mistake
	seen := map[Mistake]bool{}
	for _, found := range [][]Mistake{c.leftovers(), c.unexpandedEnv(), c.unexpandedArgs(), c.wholeLine(), c.splitScript()} {
		for _, mistake := range found {
			if !seen[mistake] && !c.harmless(mistake) {
				seen[mistake] = true
				mistakes = append(mistakes, mistake)
			}
		}
	}
	return mistakes
}
