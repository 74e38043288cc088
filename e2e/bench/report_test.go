package main

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestQuantile(t *testing.T) {
	for name, c := range map[string]struct {
		samples []float64
		q, want float64
	}{
		"one sample":             {[]float64{7}, 0.99, 7},
		"median of an odd count": {[]float64{9, 1, 4}, 0.5, 4},
		"median of an even one":  {[]float64{4, 1, 2, 9}, 0.5, 3},
		"the greatest":           {[]float64{4, 9, 1}, 1, 9},
	} {
		if got := quantile(c.samples, c.q); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestInterleaveRotatesTheOrder(t *testing.T) {
	var order string
	err := interleave(3, []string{"a", "b", "c"}, func(item string) error {
		order += item
		return nil
	})
	if want := "abcbcacab"; order != want || err != nil {
		t.Errorf("got %s, %v; want %s", order, err, want)
	}
}

func someFigures() (all figures) {
	for _, sample := range []float64{100, 90, 1200} {
		all.add(cpuTable, lwsPod, floor, sample)
	}
	all.add(cpuTable, lwsPod, muster, 150)
	all.add(cpuTable, lwsPod, lwsOwn, 200)
	all.add(cpuTable, jobSetPod, muster, 9.5)
	return all
}

func TestTableShowsMedianAndSpread(t *testing.T) {
	want := `|                     | floor            | Muster | LWS's own |
| ------------------- | ---------------- | ------ | --------- |
| LeaderWorkerSet pod | 100 (90.0–1,200) | 150    | 200       |
| JobSet pod          |                  | 9.50   |           |
`
	if diff := cmp.Diff(want, table(someFigures(), cpuTable)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyMeasuredTargetsAreJudged(t *testing.T) {
	got := map[float64]bool{}
	for _, target := range targets(someFigures()) {
		got[target.measured] = target.met()
	}
	if diff := cmp.Diff(map[float64]bool{1.5: false, 0.75: true}, got); diff != "" {
		t.Error(diff)
	}
}

func TestChartScalesBarsToTheLongest(t *testing.T) {
	var svg struct {
		Rects []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(chart(someFigures())), &svg); err != nil {
		t.Fatal(err)
	}
	var widths []string
	for _, bar := range svg.Rects[1:] {
		widths = append(widths, bar.Width)
	}
	if got, want := strings.Join(widths, " "), "255 383 510"; got != want {
		t.Errorf("the bars are %s wide, want %s", got, want)
	}
}

func TestFill(t *testing.T) {
	got, err := fill("a\n<!-- begin x -->\nold\n<!-- end x -->\nb", "x", "new\n")
	if want := "a\n<!-- begin x -->\n\nnew\n\n<!-- end x -->\nb"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := fill("<!-- begin x -->\n", "x", ""); err == nil {
		t.Error("a missing end gave no error")
	}
}
