package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestBlocksAreCurrent(t *testing.T) {
	for _, b := range blocks {
		written, err := os.ReadFile(b.path())
		if err != nil {
			t.Fatal(err)
		}
		current, err := b.filledPage()
		if err != nil {
			t.Errorf("%s: %v", b.page, err)
		} else if diff := cmp.Diff(current, string(written)); diff != "" {
			t.Errorf(`%s: run "go generate ./hack/refdoc" (-want +got):`+"\n%s", b.page, diff)
		}
	}
}

func TestCommentsBecomeRows(t *testing.T) {
	got, err := describe("roles[].", []entry{
		{"List", "list", "List and Map are paths.\n"},
		{"Map", "map", ""},
		{"NameField", "nameField", "NameField names an\nentry of List.\n"},
	})
	want := table{{"`roles[].list`, `roles[].map`", "Paths."}, {"`roles[].nameField`", "Names an entry of `list`."}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAnUndescribedNameIsAnError(t *testing.T) {
	if _, err := describe("", []entry{{"List", "list", "List is a path."}, {"Map", "map", ""}}); err == nil {
		t.Error("Map has no comment, and passed")
	}
}
