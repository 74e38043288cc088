package declared

import (
	"regexp"
	"strings"
)

// Path is field names with dots between them, such as spec.workers.count.
type Path string

// wholeEntry is the path from an entry to itself.
const wholeEntry Path = "."

var pathSyntax = regexp.MustCompile(`^[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*){0,15}$`)

func (p Path) steps() []string {
	if p == "" || p == wholeEntry {
		return nil
	}
	return strings.Split(string(p), ".")
}

// contains says whether another path is this one, or leads through it.
func (p Path) contains(other Path) bool {
	return p != "" && other != "" && (p == wholeEntry || strings.HasPrefix(string(other)+".", string(p)+"."))
}

// problem says why a path cannot lead to a field below a top-level one. Where that is "", it starts at an entry.
func (p Path) problem(top string) string {
	switch {
	case strings.ContainsAny(string(p), "[]*"):
		return "a path cannot lead through a list or a map; name that in a role's list or map, and go on from its entry"
	case !pathSyntax.MatchString(string(p)):
		return "must be field names with dots between them, such as spec.workers.count"
	case top != "" && !strings.HasPrefix(string(p), top+"."):
		return "must be a field under " + top
	}
	return ""
}
