//go:build linux

package realnode

import (
	"archive/tar"
	"bytes"
	"context"
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	corev1 "k8s.io/api/core/v1"
)

const (
	// BaseImage has Debian's C library and shell, and BusyBox. [Software.Mount] adds the rest.
	BaseImage = "muster.local/base:1"
	// MPIUser is the account in [BaseImage] under which sshd works. As root it would want a folder of the frameworks to be root's.
	MPIUser = 1000
	// MPIKeys is where that account looks for its keys.
	MPIKeys = "/home/mpiuser/.ssh"

	// sandboxImage is also named in config/containerd.toml.
	sandboxImage = "muster.local/sandbox:1"

	frameworksPath = "/opt/frameworks"
)

//go:embed image
var imageFiles embed.FS

// Images holds images by the names under which pods find them.
type Images map[string]v1.Image

// Software is a folder of programs that are too large to copy into an image for each run.
type Software string

// Each has Python, mpi4py and OpenSSH.
const (
	// Frameworks has PyTorch, accelerate, JAX and Open MPI 5.
	Frameworks Software = "frameworks"
	OpenMPI4   Software = "openmpi4"
)

// Mount puts the programs on the PATH of a pod's containers.
func (s Software) Mount(pod *corev1.PodSpec) {
	const volume = "software"
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{
		HostPath: &corev1.HostPathVolumeSource{Path: "/run/node/" + string(s)},
	}})
	for i := range pod.Containers {
		container := &pod.Containers[i]
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume, MountPath: frameworksPath, ReadOnly: true})
	}
}

// ownImages packs a folder as [BaseImage], and as the image that holds a pod's namespaces.
func ownImages(ctx context.Context, root string) (Images, error) {
	layer, err := baseLayer(ctx, root)
	if err != nil {
		return nil, err
	}
	images := Images{}
	for reference, command := range map[string][]string{BaseImage: {"sh"}, sandboxImage: {"sleep", "inf"}} {
		configured, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
			OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
			Config: v1.Config{Cmd: command, Env: []string{"PATH=/usr/local/bin:" + frameworksPath + "/bin:/usr/bin:/bin"}},
		})
		if err != nil {
			return nil, err
		}
		if images[reference], err = mutate.AppendLayers(configured, layer); err != nil {
			return nil, err
		}
	}
	return images, nil
}

func baseLayer(ctx context.Context, root string) (v1.Layer, error) {
	applets, err := exec.CommandContext(ctx, filepath.Join(root, "bin", "busybox"), "--list").Output()
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	err = errors.Join(w.AddFS(os.DirFS(root)), addOwnFiles(w), w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}))
	for applet := range strings.FieldsSeq(string(applets)) {
		if applet != "sh" {
			err = errors.Join(err, w.WriteHeader(&tar.Header{Typeflag: tar.TypeSymlink, Name: "usr/bin/" + applet, Linkname: "/bin/busybox"}))
		}
	}
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}

// addOwnFiles adds the folder image. Go embeds no file modes, so a script is told by its first line.
func addOwnFiles(w *tar.Writer) error {
	return fs.WalkDir(imageFiles, "image", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := imageFiles.ReadFile(path)
		if err != nil {
			return err
		}
		header := &tar.Header{Name: strings.TrimPrefix(path, "image/"), Mode: 0o644, Size: int64(len(content))}
		if bytes.HasPrefix(content, []byte("#!")) {
			header.Mode = 0o755
		}
		if err := w.WriteHeader(header); err != nil {
			return err
		}
		_, err = w.Write(content)
		return err
	})
}

// write stores the images in the format of "docker save".
func (images Images) write(path string) error {
	tagged := map[name.Tag]v1.Image{}
	for reference, image := range images {
		tag, err := name.NewTag(reference)
		if err != nil {
			return err
		}
		tagged[tag] = image
	}
	return tarball.MultiWriteToFile(path, tagged)
}
