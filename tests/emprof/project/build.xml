<project name="shop" default="test">
  <path id="all">
    <pathelement path="classes:/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"/>
  </path>

  <target name="compile">
    <mkdir dir="classes"/>
    <javac srcdir="src:test" destdir="classes" classpathref="all" debug="true" includeantruntime="false"/>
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
      <forked test="shop.TotalTest"/>
    </parallel>
  </target>
</project>
