#!/usr/bin/env bash
# Stops Bura, backs up, migrates, and starts OVERLAY, in kubectl's current context. It is safe to run
# again. With --restore, an earlier release's backup takes the place of the data.
set -euo pipefail
here=$(dirname "$0")
if [[ $# == 1 && $1 != -* ]]; then
  work='"migrate", "--backup", "/backups"'
elif [[ $# == 2 && $2 == --accept-loss ]]; then
  work='"migrate", "--backup", "/backups", "--accept-loss"'
elif [[ $# == 3 && $2 == --restore && $3 =~ ^/backups/[[:alnum:]._-]+$ ]]; then
  work='"restore", "--replace", "'$3'"'
else
  echo "Usage: upgrade.sh OVERLAY [--accept-loss | --restore /backups/FILE]" >&2
  exit 2
fi
overlay=$1
services=(gateway coach table matchmaker players)
objects=$(mktemp -d)

kubectl() { command kubectl --namespace bura "$@"; }

fail() {
  echo "$1" >&2
  exit 1
}

finish() {
  [[ $? == 0 ]] || echo "The upgrade failed. $state" >&2
  rm -rf "$objects"
}

# Each argument is KIND or KIND_NAME.
apply_only() {
  for object in "$@"; do
    find "$objects" -name "*_${object}[_.]*" -exec cat {} \; -exec echo --- \;
  done | kubectl apply -f -
}

planned() { kubectl create --dry-run=client -f "$objects"/*_deployment_"$1".yaml -o "jsonpath={$2}"; }
merge() { kubectl patch --local -f - -o json "$@"; }
remove_pod() { kubectl delete pod migration --ignore-not-found; }
phase() { kubectl get pod migration -o 'jsonpath={.status.phase}'; }

# The pod has the settings of both the players service and the matchmaker, so that it reaches the
# database and the Redis that they will.
run_admin() {
  local players matchmaker now
  players=$(planned players .spec.template.spec)
  matchmaker=$(planned matchmaker .spec.template.spec)
  remove_pod
  echo '{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "migration"}, "spec": '"$players}" |
    merge -p '{"spec": '"$matchmaker}" |
    merge --patch-file "$here/upgrade/pod.yaml" |
    merge -p '{"spec": {"containers": [{"name": "bura", "args": ["admin", '"$1"']}]}}' |
    kubectl create -f -
  local deadline=$((SECONDS + 600))
  while now=$(phase) && [[ $now == Pending ]]; do
    ((SECONDS < deadline)) || fail "The pod does not start. See: kubectl -n bura describe pod migration"
    sleep 1
  done
  kubectl logs --follow migration || true # The pod goes on if this stream breaks.
  while now=$(phase) && [[ $now == Running ]]; do sleep 1; done
  [[ $now == Succeeded ]] || fail "The command failed. See: kubectl -n bura logs migration"
}

state="This run stopped no service."
trap finish EXIT

echo "==> Checking the overlay and its image"
kubectl kustomize "$overlay" -o "$objects" ||
  fail "An earlier release's overlay needs the changes in docs/hosting/upgrading.md#an-overlay-of-your-own."
grep -q BURA_DATABASE_URL "$objects"/*_deployment_players.yaml "$objects"/*_configmap_bura-settings* ||
  fail "The overlay names no database. Add the component postgres or managed-postgres."
grep -q BURA_PLAYERS_ADDRESS "$objects"/*_configmap_bura-settings* ||
  fail "The settings lack BURA_PLAYERS_ADDRESS=players:50054."
kubectl apply -k "$overlay" --dry-run=server >/dev/null
apply_only configmap persistentvolumeclaim
[[ $(kubectl get pvc backups --ignore-not-found -o name) ]] ||
  kubectl apply -f "$here/components/backups/volume.yaml"
# Deleting the pod of a run that was cut off is safe: the migration resumes.
run_admin '"migrate", "--help"' >/dev/null

echo "==> Stopping the services"
# What the autoscalers had reached is noted in the cluster, where a second run finds it.
if [[ -z $(kubectl get configmap bura-upgrade --ignore-not-found -o name) ]]; then
  counts=$(kubectl get deployments -o 'jsonpath={range .items[*]}{.metadata.name}={.spec.replicas}{"\n"}{end}')
  kubectl create configmap bura-upgrade --from-env-file=<(echo "$counts")
fi
state="Nothing was started. Mend the cause and run this again, or see docs/hosting/upgrading.md#going-back."
kubectl delete cronjob backup --ignore-not-found --cascade=foreground
# An autoscaler can raise a count of 0, but cannot bring back a Deployment.
kubectl delete deployment "${services[@]}" archive --ignore-not-found --cascade=foreground
kubectl delete service,poddisruptionbudget,networkpolicy archive --ignore-not-found

echo "==> Waiting for Redis and the database"
apply_only networkpolicy service statefulset_{redis,sentinel,postgres}
kubectl apply -f "$here/upgrade/network-policies.yaml"
for store in redis sentinel postgres; do
  if compgen -G "$objects/*_statefulset_$store.yaml" >/dev/null; then
    kubectl rollout status "statefulset/$store" --timeout 30m
  fi
done

echo "==> Running bura admin ${work//[\",]/}"
run_admin "$work"
remove_pod
kubectl delete -f "$here/upgrade/network-policies.yaml"

echo "==> Starting the services"
state="The data is in place, but not every service is ready. Mend the cause and run this again."
kubectl apply -k "$overlay"
for name in "${services[@]}"; do
  count=$(kubectl get configmap bura-upgrade -o "jsonpath={.data.$name}")
  # Everyone resumes at once, and an autoscaled Deployment would begin with one pod.
  if [[ ${count:-0} -gt 1 && -z $(planned "$name" .spec.replicas) ]]; then
    kubectl scale "deployment/$name" --replicas "$count"
  fi
done
for name in "${services[@]}"; do kubectl rollout status "deployment/$name" --timeout 10m; done
kubectl delete configmap bura-upgrade
echo "Bura is running. To go back, empty Redis and the database, apply the earlier release, and have"
echo "it restore the before-migration file on the volume backups: see docs/hosting/upgrading.md#going-back."
