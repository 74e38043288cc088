//go:build linux

package main

import (
	"os/user"
	"testing"
)

func TestDelegatedRange(t *testing.T) {
	for name, test := range map[string]struct{ ranges, want string }{
		"by name":              {"other:100000:65536\nada:165536:65536\n", "165536"},
		"by number":            {"1000:100000:65536", "100000"},
		"after one too small":  {"ada:100000:1000\nada:200000:70000\n", "200000"},
		"only another's":       {"other:100000:65536\n", ""},
		"only malformed lines": {"ada\nada:100000:many\n", ""},
	} {
		if got, found := delegatedRange(test.ranges, &user.User{Username: "ada", Uid: "1000"}); got != test.want || found != (test.want != "") {
			t.Errorf("%s: got %q and %t, want %q", name, got, found, test.want)
		}
	}
}
