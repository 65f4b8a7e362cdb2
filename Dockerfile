FROM node:24-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run prepare && npm pack --ignore-scripts && tar -xzf empanel-*.tgz

# What the package holds, with the locked versions of its dependencies. Prisma's CLI and TypeScript
# are optional peers of @prisma/client, so only omitting optional packages leaves them out.
WORKDIR /source/package
RUN cp ../package-lock.json . && npm ci --ignore-scripts --omit=dev --omit=optional

FROM node:24-slim
COPY --from=build /source/package /opt/empanel
RUN chmod +x /opt/empanel/dist/cli/main.js \
    && ln -s /opt/empanel/dist/cli/main.js /usr/local/bin/empanel \
    && install -d -o node -g node /data
USER node
WORKDIR /data
ENV NODE_ENV=production HOST=0.0.0.0 PORT=4000 EMPANEL_DATA_DIR=/data
VOLUME /data
EXPOSE 4000
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["empanel"]
CMD ["serve"]
