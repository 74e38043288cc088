package names

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// Running pods carry these values, and pods made after an upgrade must join them.
func TestDerivedNamesNeverChange(t *testing.T) {
	if got, want := Unique("Train.v2", "uid"), "train-v2-b122c2d573"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongNamesStayApart(t *testing.T) {
	long := strings.Repeat("a", 63)
	if LabelValue(long) != long || LabelValue(long+"b") == LabelValue(long+"c") || Unique("a", "b", "c") == Unique("a", "bc") {
		t.Error("a name that fits must stay, and names that differ must not meet")
	}
}

func TestNearest(t *testing.T) {
	if got := Nearest("JOBSETS", []string{"Job", "JobSet", "CronJob"}); got != "JobSet" {
		t.Errorf("got %q, want JobSet", got)
	}
}

func FuzzNames(f *testing.F) {
	for _, seed := range []string{"", "-", "-a", "a-", "A-1", "a_b", strings.Repeat("a", 64), "über", strings.Repeat("a.", 60)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if problems := append(content.IsDNS1123Label(Unique(text)), content.IsLabelValue(LabelValue(text))...); len(problems) > 0 {
			t.Errorf("%q: %v", text, problems)
		}
		if len(content.IsLabelValue(text)) == 0 && LabelValue(text) != text {
			t.Errorf("%q is a label value, and became %q", text, LabelValue(text))
		}
	})
}
