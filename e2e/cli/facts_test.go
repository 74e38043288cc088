package cli

import (
	"regexp"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// facts are the leaves of objects, each as PATH=VALUE. A list element goes by its name or key, so that
// what a controller puts before it does not matter.
type facts = sets.Set[string]

func factsOf[T any](object T, prefix string) facts {
	found := facts{}
	var walk func(path string, value gjson.Result)
	walk = func(path string, value gjson.Result) {
		if value.Type != gjson.JSON {
			found.Insert(path + "=" + value.String()) // A quantity may be written as a number.
			return
		}
		for key, child := range value.ForEach {
			if value.IsArray() {
				walk(path+"["+child.Get("name").Str+child.Get("key").Str+"]", child)
			} else {
				walk(path+"."+key.Str, child)
			}
		}
	}
	walk(prefix, gjson.ParseBytes(jsondoc.Marshal(object)))
	return found
}

var (
	uid     = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	runTime = regexp.MustCompile(`-\d{8}\b`)
	hash    = regexp.MustCompile(`\b[0-9a-f]{10}\b`)
)

// objectFacts tells objects apart by their names less the hash, and compares no hash.
func objectFacts(objects []unstructured.Unstructured) facts {
	all := facts{}
	for _, object := range objects {
		for fact := range factsOf(&object, object.GetName()) {
			all.Insert(hash.ReplaceAllString(withoutIDs(fact), "HASH"))
		}
	}
	return all
}

// generatedEnd is that of a name that a controller makes up, as KubeRay does a cluster's.
var generatedEnd = regexp.MustCompile(`-[bcdfghjklmnpqrstvwxz2456789]{5}\b`)

func withoutIDs(fact string) string {
	return generatedEnd.ReplaceAllString(runTime.ReplaceAllString(uid.ReplaceAllString(fact, "UID"), "-TIME"), "-xxxxx")
}
