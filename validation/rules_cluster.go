package validation

// Cluster holds facts about the cluster.
type Cluster interface{}

// clusterRules lists the rules that need facts about the cluster.
func clusterRules() []Rule {
	return nil
}
