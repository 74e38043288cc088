package declared

import (
	"fmt"
	"math"
	"slices"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// mostPods bounds a role's count, as the type of every kind's own field does.
const mostPods = math.MaxInt32

// value is a field of an object, and its place.
type value struct {
	gjson.Result
	path *workload.Path
}

func (v value) unset() bool { return v.Type == gjson.Null }

// reader follows paths through one object. A field that is not as described counts as unset, and is noted.
type reader struct {
	top        value
	mismatches field.ErrorList
}

func (r *reader) mismatch(v value, want string) {
	const longest = 60
	r.mismatches = append(r.mismatches, field.TypeInvalid(v.path.Field(), field.OmitValueType{},
		fmt.Sprintf("the WorkloadKind says that this is %s, and it is %s", want, words.Cut(v.Raw, longest))))
}

func (r *reader) missing(v value, want string) {
	r.mismatches = append(r.mismatches, field.Required(v.path.Field(), "the WorkloadKind says that "+want+" is here"))
}

// follow gives an unset value with no place for the empty path.
func (r *reader) follow(from value, path Path) value {
	if path == "" {
		return value{}
	}
	for _, step := range path.steps() {
		from = r.expect(from, "a map", from.IsObject())
		from = value{from.Get(step), from.path.Child(step)}
	}
	return from
}

func (r *reader) get(path Path) value {
	return r.follow(r.top, path)
}

// expect returns the value if it fits, and otherwise an unset one in its place.
func (r *reader) expect(v value, want string, fits bool) value {
	if !fits && !v.unset() {
		r.mismatch(v, want)
		v.Result = gjson.Result{}
	}
	return v
}

func (r *reader) text(v value) string {
	return r.expect(v, "text", v.Type == gjson.String).Str
}

func (r *reader) boolean(v value) bool {
	return r.expect(v, "true or false", v.IsBool()).Bool()
}

// number returns nil for an unset one.
func (r *reader) number(v value) *int64 {
	if r.expect(v, "a whole number", v.Type == gjson.Number && v.Num == math.Trunc(v.Num) && math.Abs(v.Num) <= 1<<53).unset() {
		return nil
	}
	return new(int64(v.Num))
}

// items names each by its position.
func (r *reader) items(list value) (items []value) {
	for i, item := range r.expect(list, "a list", list.IsArray()).Array() {
		items = append(items, value{item, list.path.Item(i, fmt.Sprint(jsondoc.Position, i))})
	}
	return items
}

// decode returns nil for a value that is unset, or is no T.
func decode[T any](r *reader, v value, want string) *T {
	if r.expect(v, want, v.IsObject()).unset() {
		return nil
	}
	decoded := new(T)
	if err := jsondoc.Decode([]byte(v.Raw), decoded); err != nil {
		const longest = 200
		r.mismatches = append(r.mismatches, field.TypeInvalid(v.path.Field(), field.OmitValueType{},
			fmt.Sprintf("the WorkloadKind says that this is %s: %s", want, words.Cut(err.Error(), longest))))
		return nil
	}
	return decoded
}

// holds notes no mismatch, since a status is not the user's to mend.
func (r *reader) holds(c *Condition, conditions []metav1.Condition) bool {
	switch {
	case c == nil:
		return false
	case c.Condition != "":
		return meta.IsStatusConditionTrue(conditions, c.Condition)
	}
	return slices.Contains(c.Values, r.top.Get(string(c.Field)).String())
}
