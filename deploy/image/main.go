// Image builds Muster's container image with no container engine: one static binary on an empty
// base, run as a user other than root. Run it from the root of the repository.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/muster-dev/muster/deploy/internal/gobuild"
)

// localName is the chart's default image.
const localName = "muster.local/muster:0.2.0"

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("image", flag.ExitOnError)
	pushTo := flags.String("push", "", "push one image for all architectures to this `REGISTRY/REPOSITORY:TAG`, in place of writing tarballs")
	dir := flags.String("dir", "dist", "directory for the tarballs")
	archs := flags.String("arch", "amd64,arm64", "architectures to build")
	binary := flags.String("binary", "", "pack this static Linux binary in place of building one; needs a single -arch")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *binary != "" && strings.Contains(*archs, ",") {
		return errors.New("-binary needs a single -arch")
	}
	// Checked before the builds, which take minutes.
	tag, err := name.NewTag(cmp.Or(*pushTo, localName), name.StrictValidation)
	if err != nil {
		return fmt.Errorf("-push needs REGISTRY/REPOSITORY:TAG: %w", err)
	}

	var images []v1.Image
	for arch := range strings.SplitSeq(*archs, ",") {
		image, err := buildImage(arch, *binary)
		if err != nil {
			return fmt.Errorf("build for %s: %w", arch, err)
		}
		images = append(images, image)
	}
	if *pushTo != "" {
		return push(tag, images)
	}
	return writeTarballs(*dir, tag, images)
}

func buildImage(arch, prebuilt string) (_ v1.Image, err error) {
	var binary []byte
	if prebuilt != "" {
		binary, err = os.ReadFile(prebuilt)
	} else {
		binary, err = gobuild.Muster("linux", arch)
	}
	if err != nil {
		return nil, err
	}
	return assemble(arch, binary)
}
