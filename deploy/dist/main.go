// Command dist builds the files of a release: an archive for each platform, the packaged chart, the
// plain manifests, a krew manifest, and the checksums of them all. It needs helm on PATH.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/deploy/internal/gobuild"
)

const chartDir = "deploy/chart"

// release collects the files of one version.
type release struct {
	version string
	// baseURL is where the files will be published.
	baseURL string
	compile func(goos, arch string) ([]byte, error)
	files   map[string][]byte
}

func main() {
	log.SetFlags(0)
	dir := flag.String("dir", "dist", "directory for the files")
	baseURL := flag.String("url", "https://downloads.example.com/muster", "where you will publish the files, for the krew manifest")
	platforms := flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "what to build for")
	flag.Parse()
	r := release{baseURL: *baseURL, compile: gobuild.Muster}
	if err := r.build(*dir, strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func (r *release) build(dir string, platforms []string) (err error) {
	if r.version, err = chartVersion(); err != nil {
		return fmt.Errorf("read the version: %w", err)
	}
	r.files = map[string][]byte{}
	if err := r.addChart(dir); err != nil {
		return fmt.Errorf("package the chart: %w", err)
	}
	if err := r.addManifests(); err != nil {
		return fmt.Errorf("join the manifests: %w", err)
	}
	if err := r.addArchives(platforms); err != nil {
		return err
	}
	r.addChecksums()
	for name, content := range r.files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func chartVersion() (string, error) {
	var chart struct {
		Version string `json:"version"`
	}
	data, err := os.ReadFile(filepath.Join(chartDir, "Chart.yaml"))
	if err == nil {
		err = yaml.Unmarshal(data, &chart)
	}
	return chart.Version, err
}

func (r *release) addChart(dir string) (err error) {
	helm := exec.Command("helm", "package", chartDir, "--destination", dir)
	helm.Stderr = os.Stderr
	if err := helm.Run(); err != nil {
		return err
	}
	name := "muster-" + r.version + ".tgz"
	r.files[name], err = os.ReadFile(filepath.Join(dir, name))
	return err
}

// addManifests joins the plain manifests into one file, in an order that kubectl can apply.
func (r *release) addManifests() error {
	var documents [][]byte
	for _, name := range []string{"namespace.yaml", "crd.yaml", "muster.yaml"} {
		document, err := os.ReadFile(filepath.Join("deploy", "manifests", name))
		if err != nil {
			return err
		}
		documents = append(documents, document)
	}
	r.files["muster-"+r.version+".yaml"] = bytes.Join(documents, []byte("---\n"))
	return nil
}

// addChecksums writes what "sha256sum --check" reads.
func (r *release) addChecksums() {
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(r.files)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(r.files[name]), name)
	}
	r.files["checksums.txt"] = sums
}
