{{- $owners := concat (include "muster.kinds" . | fromYaml).owners .Values.extraOwnerKinds -}}
{{- $annotations := deepCopy .Values.podAnnotations -}}
{{- /* A replica reads the kinds once, so a change must roll them. */ -}}
{{- with .Values.extraKinds }}{{ $_ := set $annotations "checksum/kinds" (toJson . | sha256sum) }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "muster.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "muster.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "muster.name" . }}
      priorityClassName: {{ .Values.priorityClassName | default (include "muster.name" .) | quote }}
      terminationGracePeriodSeconds: {{ add .Values.webhook.drainSeconds .Values.webhook.timeoutSeconds 15 }}
      enableServiceLinks: false
      {{- if .Values.webhook.hostNetwork }}
      hostNetwork: true
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: muster
          image: {{ include "muster.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --webhook-address=:{{ .Values.webhook.port }}
            - --drain-period={{ .Values.webhook.drainSeconds }}s
            - --gang-backend={{ .Values.gangBackend }}
            - --log-level={{ .Values.log.level }}
            - --log-format={{ .Values.log.format }}
            - --cert-source={{ .Values.certificates.source }}
            {{- with include "muster.secretName" . }}
            - --cert-secret={{ . }}
            {{- else }}
            - --cert-dir=/etc/muster/tls
            {{- end }}
            {{- if .Values.webhook.clientCA }}
            - --client-ca-file=/etc/muster/client-ca/ca.crt
            {{- end }}
            {{- with .Values.webhook.clientNames }}
            - {{ printf "--client-names=%s" (join "," .) | quote }}
            {{- end }}
            {{- with .Values.namespaces }}
            - --namespaces={{ join "," . }}
            {{- end }}
            {{- if .Values.extraOwnerKinds }}
            - --owner-kinds={{ join "," $owners }}
            {{- end }}
            {{- if .Values.extraKinds }}
            - --kinds=/etc/muster/kinds/kinds.yaml
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.webhook.port }}}
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- if or .Values.certificates.volume .Values.webhook.clientCA .Values.extraKinds }}
          volumeMounts:
            {{- if .Values.certificates.volume }}
            - {name: tls, mountPath: /etc/muster/tls, readOnly: true}
            {{- end }}
            {{- if .Values.webhook.clientCA }}
            - {name: client-ca, mountPath: /etc/muster/client-ca, readOnly: true}
            {{- end }}
            {{- if .Values.extraKinds }}
            - {name: kinds, mountPath: /etc/muster/kinds, readOnly: true}
            {{- end }}
      volumes:
        {{- if .Values.extraKinds }}
        - name: kinds
          configMap: {name: {{ include "muster.name" . }}-kinds}
        {{- end }}
        {{- with .Values.certificates.volume }}
        - name: tls
          {{- toYaml . | nindent 10 }}
        {{- end }}
        {{- if .Values.webhook.clientCA }}
        - name: client-ca
          configMap: {name: {{ include "muster.name" . }}-client-ca}
        {{- end }}
          {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "muster.selectorLabels" . | nindent 14 }}
      {{- range $key := list "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $key }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
