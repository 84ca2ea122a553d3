FROM apify/actor-node:24 AS build
COPY --chown=myuser:myuser package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY --chown=myuser:myuser . ./
RUN npm run build

FROM apify/actor-node:24
COPY --chown=myuser:myuser package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY --chown=myuser:myuser data ./data
COPY --from=build --chown=myuser:myuser /usr/src/app/dist ./dist
# Name look-ups get half of libuv's pool, and the default of 4 would throttle a crawl of many sites.
ENV UV_THREADPOOL_SIZE=32 NODE_COMPILE_CACHE=/tmp/node-compile-cache
# Every run starts from a fresh container, so the compile cache is filled here.
RUN node dist/leadline.js --version && node -e "require('apify')"
CMD ["node", "dist/leadline.js"]
