<project name="shop" default="test">
  <path id="all">
    <pathelement path="classes:/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"/>
  </path>

  <target name="compile">
    <mkdir dir="classes"/>
    <javac srcdir="core/src/main/java:core/src/test/java:app/src/main/java:app/src/test/java"
           destdir="classes" classpathref="all" debug="true" includeantruntime="false"/>
  </target>

  <macrodef name="forked">
    <attribute name="test"/>
    <sequential>
      <java classname="org.junit.runner.JUnitCore" classpathref="all" fork="true" dir="classes" failonerror="true">
        <arg value="@{test}"/>
      </java>
    </sequential>
  </macrodef>

  <target name="test">
    <parallel>
      <forked test="shop.DistinctTest"/>
      <forked test="shop.app.TillTest"/>
    </parallel>
  </target>
</project>
