import { describe } from 'vitest';
import { checkRunner } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

/** A test framework of a few lines, so that the SDK's own VSTest runs the tests with no package to fetch. */
const FRAMEWORK = `using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri(Address), ExtensionUri(Address)]
public class Framework : ITestDiscoverer, ITestExecutor {
  const string Address = "executor://shop";
  public void DiscoverTests(IEnumerable<string> files, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}

  public void RunTests(IEnumerable<string> files, IRunContext context, IFrameworkHandle handle) {
    var filter = context.GetTestCaseFilter(new[] { "FullyQualifiedName" }, _ => null);
    var types = typeof(Framework).Assembly.GetTypes().Where(type => type.Name.EndsWith("Tests"));
    foreach (var method in types.SelectMany(type => type.GetMethods().Where(one => one.IsStatic))) {
      var name = method.DeclaringType.FullName + "." + method.Name;
      var test = new TestCase(name, new Uri(Address), files.First()) { DisplayName = method.Name };
      if (filter?.MatchTestCase(test, key => key == "FullyQualifiedName" ? name : null) == false) continue;
      var result = new TestResult(test) { Outcome = method.Name == "Later" ? TestOutcome.Skipped : TestOutcome.Passed };
      try { method.Invoke(null, null); } catch (TargetInvocationException error) {
        result.Outcome = TestOutcome.Failed;
        result.ErrorMessage = error.InnerException.Message;
        result.ErrorStackTrace = error.InnerException.StackTrace;
      }
      handle.RecordResult(result);
    }
  }
}
`;

/** VSTest looks for frameworks in files whose names end in TestAdapter. */
const PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <IsTestProject>true</IsTestProject>
    <GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles>
    <AssemblyName>$(MSBuildProjectName).TestAdapter</AssemblyName>
  </PropertyGroup>
  <ItemGroup>
    <Compile Include="../Framework.cs" />
    <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" />
    <Reference Include="$(MSBuildExtensionsPath)testhost.dll" />
  </ItemGroup>
</Project>
`;

const DOTNET = {
  'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>\n',
  'Shop.slnx':
    '<Solution><Project Path="Bill/Bill.csproj" /><Project Path="Cart/Cart.csproj" /></Solution>\n',
  'Framework.cs': FRAMEWORK,
  'Bill/Bill.csproj': PROJECT,
  'Bill/BillTests.cs': `namespace Shop;
public class BillTests {
  public static void Totals() {
    throw new System.Exception("Expected 4, but got 3");
  }
}
`,
  'Cart/Cart.csproj': PROJECT,
  'Cart/CartTests.cs': `namespace Shop;
public class CartTests {
  public static void Adds() {}
  public static void Later() {}
}
`,
  'Cart/TaxTests.cs':
    'namespace Shop;\npublic class TaxTests {\n  public static void Rounds() {}\n}\n',
};

const lane = new RunnerLane(() => ({
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_ROOT: process.env.DOTNET_ROOT,
}));

describe.runIf(hasPrograms('dotnet'))('.NET', () => {
  checkRunner(() => lane.project(DOTNET), {
    counts: [2, 1, 1],
    files: ['Bill/BillTests.cs', 'Cart/CartTests.cs', 'Cart/TaxTests.cs'],
    failure: {
      name: 'Shop.BillTests.Totals',
      message: 'Expected 4',
      location: 'Bill/BillTests.cs:4',
    },
    filter: 'CartTests.Adds',
    targets: { Cart: [2, 0, 1], 'Cart/TaxTests.cs': [1, 0, 0] },
    broken: {
      file: 'Cart/TaxTests.cs',
      text: '\nclass X { Nothing x; }\n',
      shows: 'Cart/TaxTests.cs(2,',
    },
  });
});
