<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose choice of other libraries' versions would be imported with it. -->
  <groupId>io.tidemark</groupId>
  <artifactId>tidemark-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Tidemark's libraries</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-publisher</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-invalidator</artifactId>
        <version>${project.version}</version>
        <classifier>all</classifier>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-schemas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.tidemark</groupId>
        <artifactId>tidemark-stack</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- So that spotless:apply can be run on every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
