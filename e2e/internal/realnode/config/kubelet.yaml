apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
resolvConf: /run/node/files/node-resolver
volumePluginDir: /var/lib/kubelet/volume-plugins
# Only the API server and the node's own pods can reach the kubelet.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
# It sets no sysctl, cgroup or iptables rule.
featureGates: {KubeletInUserNamespace: true}
cgroupsPerQOS: false
enforceNodeAllocatable: []
makeIPTablesUtilChains: false
# The machine's memory and disks are not the node's to manage, and an image that is removed cannot be pulled again.
failSwapOn: false
evictionHard: {memory.available: "0%"}
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false
