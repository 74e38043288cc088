package launcher

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/validation"
)

var slotsRule = validation.Rule{
	ID: "launcher-slots", Severity: validation.Warning, Symptoms: validation.Crashes, Check: eachLaunch(checkSlots),
	Summary: "Open MPI is asked for more processes than the workers have slots, and refuses to start.",
	Remedy:  "Lower `-np`, add workers or slots, or pass `--oversubscribe`.",
}

func checkSlots(s *validation.Subject, l *runs.Launch) *field.Error {
	file := hostfileOf(s, l)
	if file == nil || !file.Strict || !l.Oversubscribe.Is(false) {
		return nil
	}
	hosts, slots, setting := file.Hosts(), file.Slots.Count, file.Slots.Path.String()
	switch total, each := int64(l.Processes.Value), int64(l.ProcessesPerNode.Value); {
	case total > hosts*slots:
		return remark(l, l.Processes, "mpirun is asked for %d processes, but there %s (%s × %d); lower %s, or raise %s",
			total, thereAre(hosts*slots), words.Count(hosts, "pod"), slots, l.Processes.Name, setting)
	case each > slots && (total == 0 || total > slots):
		return remark(l, l.ProcessesPerNode, "mpirun is asked for %d processes in each pod, but there %s; lower %s, or raise %s",
			each, thereAre(slots), l.ProcessesPerNode.Name, setting)
	case each > 0 && total > hosts*each:
		return remark(l, l.Processes, "%s, but %s allows only %d (%s × %d); lower the one, or raise the other",
			stated(l.Processes), l.ProcessesPerNode.Name, hosts*each, words.Count(hosts, "pod"), each)
	}
	return nil
}

func thereAre(slots int64) string {
	if slots == 1 {
		return "is 1 slot"
	}
	return "are " + words.Count(slots, "slot")
}
