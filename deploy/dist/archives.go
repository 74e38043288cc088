package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing/fstest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// stamp is the time of every archived file, so that the same commit gives the same archives.
var stamp = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// krewPlugin is a manifest for krew, kubectl's plugin manager.
type krewPlugin struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Version          string         `json:"version"`
		ShortDescription string         `json:"shortDescription"`
		Platforms        []krewPlatform `json:"platforms"`
	} `json:"spec"`
}

type krewPlatform struct {
	Selector metav1.LabelSelector `json:"selector"`
	URI      string               `json:"uri"`
	SHA256   string               `json:"sha256"`
	Bin      string               `json:"bin"`
}

func (r *release) addArchives(platforms []string) (err error) {
	var plugin krewPlugin
	plugin.APIVersion, plugin.Kind, plugin.Name = "krew.googlecontainertools.github.com/v1alpha2", "Plugin", "muster"
	plugin.Spec.Version, plugin.Spec.ShortDescription = "v"+r.version, "Check distributed jobs, and explain stuck ones"
	for _, platform := range platforms {
		goos, arch, _ := strings.Cut(platform, "/")
		entry, err := r.addArchive(goos, arch)
		if err != nil {
			return fmt.Errorf("build for %s: %w", platform, err)
		}
		plugin.Spec.Platforms = append(plugin.Spec.Platforms, entry)
	}
	r.files["muster.krew.yaml"], err = yaml.Marshal(plugin)
	return err
}

func (r *release) addArchive(goos, arch string) (krewPlatform, error) {
	program, extension, pack := "muster", ".tar.gz", packTar
	if goos == "windows" {
		program, extension, pack = "muster.exe", ".zip", packZip
	}
	binary, err := r.compile(goos, arch)
	if err != nil {
		return krewPlatform{}, err
	}
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return krewPlatform{}, err
	}
	name := fmt.Sprintf("muster-%s-%s-%s%s", r.version, goos, arch, extension)
	r.files[name], err = pack(fstest.MapFS{
		program:   {Data: binary, Mode: 0o755, ModTime: stamp},
		"LICENSE": {Data: license, Mode: 0o644, ModTime: stamp},
	})
	return krewPlatform{
		Selector: metav1.LabelSelector{MatchLabels: map[string]string{"os": goos, "arch": arch}},
		URI:      strings.TrimSuffix(r.baseURL, "/") + "/" + name,
		SHA256:   fmt.Sprintf("%x", sha256.Sum256(r.files[name])),
		Bin:      program,
	}, err
}

func packTar(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func packZip(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}
