apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: vc-plain
  annotations: {volcano.sh/preemptable: "true"}
spec:
  volumes:
    - {mountPath: /scratch, volumeClaim: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}
  tasks:
    - {replicas: 2, partitionPolicy: {totalPartitions: 2, partitionSize: 1, minPartitions: 2}, template: {spec: {$main}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: vc-torch}
spec:
  plugins: {pytorch: [--master=lead, --port=2345, --wait-master-enabled=true], env: []}
  tasks:
    - {name: worker, replicas: 2, template: {spec: {containers: [{name: main, image: "trainer:1"}]}}}
    - {name: lead, replicas: 1, template: {spec: {containers: [{name: main, image: "trainer:1"}]}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: vc-mpi}
spec:
  plugins: {mpi: [], ssh: [--ssh-key-file-path=/home/me/.ssh]}
  tasks:
    - {name: master, replicas: 1, template: {spec: {containers: [{name: main, image: "trainer:1"}]}}}
    - {name: worker, replicas: 2, template: {spec: {containers: [{name: main, image: "trainer:1"}]}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: vc-tf}
spec:
  plugins: {tensorflow: [--ps=param-server], hcclrank: []}
  tasks:
    - {name: param-server, replicas: 1, template: {spec: {$main}}}
    - {name: worker, replicas: 2, template: {spec: {$main}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: vc-ray}
spec:
  plugins: {ray: []}
  tasks:
    - {name: head, replicas: 1, template: {spec: {$head}}}
    - {name: worker, replicas: 1, template: {spec: {$worker}}}
