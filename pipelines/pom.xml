<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mullion</groupId>
    <artifactId>mullion-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mullion-pipelines-parent</artifactId>
  <packaging>pom</packaging>
  <description>The modules that turn a job file into a Beam pipeline.</description>

  <modules>
    <module>scratch</module>
    <module>model</module>
    <module>fixtures</module>
    <module>io/core</module>
    <module>io/files</module>
    <module>io/kafka</module>
    <module>io/jdbc</module>
    <module>io/http</module>
    <module>io/s3</module>
    <module>io/registry</module>
    <module>io/avro</module>
    <module>io/parquet</module>
    <module>io/protobuf</module>
    <module>job</module>
    <module>planner</module>
    <module>steps</module>
    <module>cli</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-runners-direct-java</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
