package manifest

import "testing"

const laidOut = `# A comment.
metadata:
  labels: &labels
    team: a
    team.io/x: b
  annotations: {"a[0]": c, "é": d, z: "{{ .Z }}"}
spec:
  specs:
    Worker:
      containers:
        - name: one
        - name: two
          resources: {limits: {nvidia.com/gpu: 1}}
  copy: *labels
  merged:
    <<: [*labels, {team: late, extra: e}]
    team.io/x: own
`

func TestFind(t *testing.T) {
	layout := readOne(t, laidOut).Layout()
	for field, want := range map[string][2]int{
		"metadata":                         {2, 1},
		"metadata.labels[team]":            {4, 5},
		"metadata.labels[team.io/x]":       {5, 5},
		"metadata.labels.team.io/x":        {5, 5},
		"metadata.annotations[a[0]]":       {6, 17},
		"metadata.annotations[z]":          {6, 36},
		"spec.specs[Worker].containers[1]": {12, 11},
		"spec.specs[Worker].containers[1].resources.limits[nvidia.com/gpu]": {13, 32},
		"spec.specs[Worker].containers[0].image":                            {11, 11},
		"spec.specs[Worker].containers[7].name":                             {10, 7},
		"spec.specs[Launcher]":                                              {8, 3},
		"spec.specsOther":                                                   {7, 1},
		"spec.copy":                                                         {14, 3},
		"spec.copy[team]":                                                   {4, 5},
		"spec.merged[team]":                                                 {4, 5},
		"spec.merged[extra]":                                                {16, 32},
		"spec.merged[team.io/x]":                                            {17, 5},
		"status":                                                            {2, 1},
		"":                                                                  {2, 1},
	} {
		if got := layout.Find(field); [2]int{got.Line, got.Column} != want {
			t.Errorf("%q is at %d:%d, want %d:%d", field, got.Line, got.Column, want[0], want[1])
		}
	}
}

func TestFindInJSON(t *testing.T) {
	got := read(t, `{"a":1} {"smile":"\ud83d\ude00","b":{"c":2}}`).Documents[1].Layout().Find("b.c")
	if got.Line != 1 || got.Column != 38 {
		t.Errorf("got %d:%d, want 1:38", got.Line, got.Column)
	}
}

func TestTemplated(t *testing.T) {
	layout := readOne(t, laidOut).Layout()
	for field, want := range map[string]bool{"metadata.annotations[z]": true, "metadata.annotations": false, "metadata.annotations[z].x": false} {
		if got := layout.Templated(field); got != want {
			t.Errorf("Templated(%q) = %t", field, got)
		}
	}
}
