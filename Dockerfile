FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
RUN ./mvnw -B -ntp -Dquick -DskipTests -pl invalidator-service,ops/shop -am package \
 && mkdir /shop \
 && cp ops/shop/target/tidemark-shop-*[0-9T].jar $(tr : ' ' <ops/shop/target/classpath) /shop

FROM eclipse-temurin:17-jre AS runtime
# The working directory is the only one that it can write to. The default ledger goes there.
RUN useradd --uid 10001 --create-home --home-dir /var/lib/tidemark tidemark
USER 10001
WORKDIR /var/lib/tidemark

FROM runtime AS shop
COPY --from=build /shop /opt/shop
ENV SHOP_HOST=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["java", "-Xmx256m", "-cp", "/opt/shop/*", "io.tidemark.shop.traffic.ShopService"]

# The last stage is what a plain "docker build" makes.
FROM runtime AS invalidator
COPY --from=build /source/invalidator-service/target/tidemark-invalidator.jar \
  /source/invalidator-service/invalidator.yml /opt/tidemark/
ENV TIDEMARK_ADMIN_HOST=0.0.0.0 JAVA_TOOL_OPTIONS=-Xmx256m
EXPOSE 8081
ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/tidemark/tidemark-invalidator.jar"]
CMD ["server", "/opt/tidemark/invalidator.yml"]
