{{- $this := dict "root" . "name" "migrate" -}}
# Services migrate too as they start. This runs first, so that a slow or failed migration touches no pod.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "waybill.metadata" $this | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels:
        {{- include "waybill.selector" $this | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "waybill.pod" (dict "root" . "name" "migrate" "service" .Values.migration "args" (list "migrate") "env" dict) | nindent 6 }}
