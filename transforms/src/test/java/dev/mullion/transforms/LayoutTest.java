package dev.mullion.transforms;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.apache.beam.sdk.annotations.Internal;
import org.junit.Test;

public class LayoutTest {
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(PerKey.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  public void noPackagesDependOnEachOther() {
    slices().matching("dev.mullion.(**)").should().beFreeOfCycles().check(LIBRARY);
  }

  @Test
  public void whatIsPublicButNotApiSaysSo() {
    classes()
        .that()
        .arePublic()
        .and()
        .areTopLevelClasses()
        .and()
        .resideOutsideOfPackages(
            "dev.mullion.transforms", "..combine", "..event", "..lookup", "..schema")
        .should()
        .beAnnotatedWith(Internal.class)
        .check(LIBRARY);
  }
}
