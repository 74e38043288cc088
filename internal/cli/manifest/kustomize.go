package manifest

import (
	"encoding/json"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/util/sets"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// kustomization holds the fields that name patches.
type kustomization struct {
	Patches []struct {
		Path string `json:"path"`
	} `json:"patches"`
	PatchesStrategicMerge []string `json:"patchesStrategicMerge"`
}

// patchFinder knows the files that kustomize merges into other objects. Such a file looks like an object, and is only part of one.
type patchFinder struct {
	searched, patches sets.Set[string]
}

// isPatch searches the folders above a file, since kustomize takes patches from any folder below its own.
func (f patchFinder) isPatch(path string) bool {
	absolute, err := filepath.Abs(path)
	if err != nil || path == StdinPath {
		return false
	}
	for folder := filepath.Dir(absolute); !f.searched.Has(folder); folder = filepath.Dir(folder) {
		f.searched.Insert(folder)
		for _, name := range kustomizationNames {
			for _, patch := range patchesIn(filepath.Join(folder, name)) {
				f.patches.Insert(filepath.Join(folder, patch))
			}
		}
	}
	return f.patches.Has(absolute)
}

// patchesIn returns none for a file that is missing, or that kustomize could not read either.
func patchesIn(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	var k kustomization
	text, problem := Reader{}.text(path)
	if problem != nil {
		return nil
	}
	if data, problem := (&section{text: text}).convert(); problem != nil || json.Unmarshal(data, &k) != nil {
		return nil
	}
	paths := k.PatchesStrategicMerge
	for _, patch := range k.Patches {
		paths = append(paths, patch.Path)
	}
	return paths
}
