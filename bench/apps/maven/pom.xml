<!-- Builds a part of JavaFX, which a profile names, and tests it in a forked JVM.
     The property `apps` is the folder that prepare_apps filled, and `rounds` scales the tests. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>apps</groupId>
  <artifactId>javafx-base</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.x</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>${apps}/tmp/target</directory>
    <sourceDirectory>${apps}/sources/javafx.base</sourceDirectory>
    <testSourceDirectory>tests</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>${resources.version}</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>${compiler.version}</version>
        <configuration>
          <includes><include>${sources}</include></includes>
          <testIncludes><include>${tests}</include></testIncludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>${surefire.version}</version>
        <configuration>
          <jvm>${apps}/fork/bin/java</jvm>
          <runOrder>alphabetical</runOrder>
          <failIfNoTests>true</failIfNoTests>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <!-- The compiler finds the sources that these refer to. -->
  <profiles>
    <profile>
      <id>pair</id>
      <properties>
        <sources>javafx/util/Pair.java</sources>
        <tests>PairTest.java</tests>
      </properties>
    </profile>
    <profile>
      <id>events</id>
      <properties>
        <sources>**/event/*.java</sources>
        <tests>EventsTest.java</tests>
      </properties>
    </profile>
    <profile>
      <id>base</id>
      <properties>
        <sources>**/javafx/**/*.java</sources>
        <tests>*.java</tests>
      </properties>
    </profile>
  </profiles>
</project>
