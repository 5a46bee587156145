<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mullion</groupId>
    <artifactId>mullion-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../..</relativePath>
  </parent>
  <artifactId>mullion-bom</artifactId>
  <packaging>pom</packaging>
  <description>The versions of the artifacts that a program of one's own may depend on.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.mullion</groupId>
        <artifactId>mullion-transforms</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.mullion</groupId>
        <artifactId>mullion-kafkaio</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.mullion</groupId>
        <artifactId>mullion-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.mullion</groupId>
        <artifactId>mullion-steps</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.mullion</groupId>
        <artifactId>mullion-pipelines</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Installed without its parent, whose versions of other libraries would bind whoever imports it. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.8.0</version>
        <configuration>
          <flattenMode>bom</flattenMode>
          <outputDirectory>${project.build.directory}</outputDirectory>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
