static=(--without-http_rewrite_module --without-http_gzip_module --with-ld-opt=-static)

# Its tests are published apart from it, so it serves a file, whole and in part, directly and through its own proxy.
check() {
    mkdir -p "$HOME/logs" "$HOME/html" && cp objs/nginx "$HOME/html/file"
    cat >"$HOME/nginx.conf" <<END
worker_processes 2;
events {}
http {
    sendfile on;
    server { listen 127.0.0.1:8080; }
    server { listen 127.0.0.1:8081; location / { proxy_pass http://127.0.0.1:8080; } }
}
END
    objs/nginx -p "$HOME" -c nginx.conf -e stderr
    for port in 8080 8081; do
        curl -sS "http://127.0.0.1:$port/file" | cmp - objs/nginx
        echo "PASS: whole on $port"
        curl -sS --range 1000- "http://127.0.0.1:$port/file" | cmp - objs/nginx 0 1000
        echo "PASS: range on $port"
        objs/nginx -p "$HOME" -c nginx.conf -e stderr -s reload
    done
    if grep -E 'alert|emerg' "$HOME/logs/error.log"; then echo 'FAIL: log'; fi
}
