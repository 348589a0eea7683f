#!/usr/bin/env bash
# Writes random secrets, and a self-signed certificate for HOST, keeping any that are there already.
set -euo pipefail
host="${1:?Usage: make-secrets.sh HOST [FOLDER]}"
folder="${2:-$(dirname "$0")/secrets}"

# The folder keeps other users out. The files must be readable by the users inside containers.
mkdir -p "$folder"
chmod 700 "$folder"
cd "$folder"
umask 022

touch bura.env
for name in BURA_SECRET REDIS_PASSWORD POSTGRES_PASSWORD GRAFANA_PASSWORD; do
  if ! grep -q "^[^#]*\b$name *=" bura.env; then
    value=$(openssl rand -hex 32)
    [[ -z $(tail -c 1 bura.env) ]] || echo >>bura.env
    echo "$name=$value" >>bura.env
  fi
done

if [[ ! -e tls.crt ]]; then
  [[ $host =~ ^[0-9.]+$|: ]] && kind=IP || kind=DNS
  # Left to itself, macOS's LibreSSL spells out the curve's parameters, and Traefik refuses the key.
  # The usual configuration marks the certificate as an authority's, which rustls refuses in a server.
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 \
    -pkeyopt ec_param_enc:named_curve -nodes -days 365 \
    -config <(printf '[req]\ndistinguished_name = name\n[name]\n') \
    -addext basicConstraints=critical,CA:FALSE \
    -subj /CN=Bura -addext "subjectAltName=$kind:$host" -keyout tls.key -out tls.crt
  chmod 644 tls.key
fi
echo "The secrets are in $PWD."
