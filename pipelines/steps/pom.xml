<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mullion</groupId>
    <artifactId>mullion-pipelines-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mullion-steps</artifactId>
  <description>A job file's steps as one PTransform between a pipeline's own collections.</description>

  <dependencies>
    <dependency>
      <groupId>dev.mullion</groupId>
      <artifactId>mullion-planner</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.mullion</groupId>
      <artifactId>mullion-job</artifactId>
      <version>${project.version}</version>
      <!-- No source or sink is made here. The module for files stays, since lookups read tables. -->
      <exclusions>
        <exclusion>
          <groupId>dev.mullion</groupId>
          <artifactId>mullion-io-kafka</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.mullion</groupId>
          <artifactId>mullion-io-jdbc</artifactId>
        </exclusion>
        <exclusion>
          <groupId>dev.mullion</groupId>
          <artifactId>mullion-io-http</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
