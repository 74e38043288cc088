package operations

import (
	"archive/tar"
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// unpackImage packs the cluster's own build of Muster into an image, and returns the path of the
// entry point that it takes out again. Letting the image tool compile would take minutes.
func unpackImage(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	pack := exec.CommandContext(t.Context(), "go", "run", "../../deploy/image", "-dir", dir, "-arch", runtime.GOARCH, "-binary", c.MusterBinary(t))
	if out, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("build the image: %v\n%s", err, out)
	}
	image := must(tarball.ImageFromPath(filepath.Join(dir, "muster-"+runtime.GOARCH+".tar"), nil))
	filesystem := mutate.Extract(image)
	defer filesystem.Close()

	files := tar.NewReader(filesystem)
	header := must(files.Next())
	if entrypoint := must(image.ConfigFile()).Config.Entrypoint[0]; "/"+header.Name != entrypoint {
		t.Fatalf("the image holds %s, but starts %s", header.Name, entrypoint)
	}
	path := scratch("muster-from-image")
	check(t, os.WriteFile(path, must(io.ReadAll(files)), header.FileInfo().Mode()))
	return path
}

// scratch returns a path that lasts as long as the cluster.
func scratch(name string) string {
	return filepath.Join(filepath.Dir(c.LogDir()), name)
}

func TestImageNeedsNoLoader(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the cluster's binary is not a Linux one")
	}
	node.start(t)
	binary := must(elf.Open(node.binary))
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the binary is linked dynamically, and the image has no libraries")
	}
}
