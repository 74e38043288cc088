package validation

// Symptoms is how a fault shows once the pods exist.
type Symptoms uint8

// The symptoms.
const (
	// RunsOn means that the pods are ready, and the job gets nowhere or never ends.
	RunsOn Symptoms = 1 << iota
	// NotReady means that containers run, and their pods do not become or stay ready.
	NotReady
	// Crashes means that a container fails, or cannot be started.
	Crashes
	// Unmounted means that a pod does not get its volumes.
	Unmounted

	// Hangs is a wait for peers, which may end in a timeout.
	Hangs = RunsOn | NotReady | Crashes
)

// Showing returns the rules whose faults may show in one of some ways.
func (rules RuleSet) Showing(symptoms Symptoms) (showing RuleSet) {
	for _, rule := range rules {
		if rule.Symptoms&symptoms != 0 {
			showing = append(showing, rule)
		}
	}
	return showing
}
