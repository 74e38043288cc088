package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestARelease(t *testing.T) {
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("needs helm on PATH, as make test-unit has it")
	}
	t.Chdir("../..")
	dir := t.TempDir()
	r := release{baseURL: "https://example.com/v/", compile: func(goos, arch string) ([]byte, error) { return []byte(goos + arch), nil }}
	if err := r.build(dir, []string{"linux/arm64", "windows/amd64"}); err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	prefix := "muster-" + r.version
	linux, windows := prefix+"-linux-arm64.tar.gz", prefix+"-windows-amd64.zip"
	for _, name := range []string{linux, windows, prefix + ".tgz", prefix + ".yaml", "muster.krew.yaml"} {
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(name))), name); !strings.Contains(read("checksums.txt"), line) {
			t.Errorf("the checksums lack %q", line)
		}
	}
	if entry := fmt.Sprintf("sha256: %x\n    uri: https://example.com/v/%s", sha256.Sum256([]byte(read(linux))), linux); !strings.Contains(read("muster.krew.yaml"), entry) {
		t.Errorf("the krew manifest lacks %q:\n%s", entry, read("muster.krew.yaml"))
	}
	if listing, err := exec.Command("tar", "-tvzf", filepath.Join(dir, linux), "muster").Output(); err != nil || !strings.HasPrefix(string(listing), "-rwxr-xr-x") {
		t.Errorf("the binary is not executable: %s, %v", listing, err)
	}
	archive, err := zip.OpenReader(filepath.Join(dir, windows))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if binary, err := fs.ReadFile(archive, "muster.exe"); string(binary) != "windowsamd64" {
		t.Errorf("the Windows archive holds %q, %v", binary, err)
	}
}
