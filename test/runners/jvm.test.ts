import { fileURLToPath } from 'node:url';
import { afterAll, describe } from 'vitest';
import { checkRunner, type Expected } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { hasPrograms } from './support/programs.ts';

/** `cart` depends on `bill`, whose test fails. A package named `target` or `build` is source too. */
const SOURCES = {
  'bill/src/main/java/shop/target/build/Bill.java':
    'package shop.target.build;\n\npublic class Bill {}\n',
  'bill/src/test/java/shop/BillTest.java': `package shop;

public class BillTest {
  @org.junit.jupiter.api.Test void totals() {
    org.junit.jupiter.api.Assertions.assertEquals(4, 3);
  }
}
`,
  'cart/src/test/java/shop/CartTest.java': `package shop;

import org.junit.jupiter.api.*;

public class CartTest {
  @Test void adds() { new shop.target.build.Bill(); }
  @Test @Disabled void later() {}

  @Nested class Empty {
    @Test @DisplayName("costs nothing") void isFree() {}
  }
}
`,
  'cart/src/test/java/shop/TaxTest.java':
    'package shop;\n\nclass TaxTest {\n  @org.junit.jupiter.api.Test void rounds() {}\n}\n',
};

const dependency = (group: string, name: string, version: string): string =>
  `<dependencies><dependency>
    <groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>
  </dependency></dependencies>`;

const plugin = (name: string, version: string): string =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

const modulePom = (name: string, more = ''): string => `<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
  <artifactId>${name}</artifactId>
  ${more}
</project>
`;

const MAVEN = {
  ...SOURCES,
  'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <packaging>pom</packaging>
  <modules><module>bill</module><module>cart</module></modules>
  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  ${dependency('org.junit.jupiter', 'junit-jupiter', '5.10.2')}
  <build><plugins>${plugin('compiler', '3.13.0')}${plugin('surefire', '3.2.5')}</plugins></build>
</project>
`,
  'bill/pom.xml': modulePom('bill'),
  'cart/pom.xml': modulePom('cart', dependency('shop', 'bill', '1')),
};

const GRADLE = {
  ...SOURCES,
  'settings.gradle': "include 'bill', 'cart'\n",
  'build.gradle': `subprojects {
  apply plugin: 'java'
  repositories { mavenCentral() }
  dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.10.2'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
  }
  test { useJUnitPlatform() }
}
`,
  'cart/build.gradle': "dependencies { implementation project(':bill') }\n",
};

/** It keeps what Gradle fetches, and only this lane's daemons run from it. */
const GRADLE_USER_HOME = fileURLToPath(
  new URL('../../node_modules/.cache/toolchains/gradle-home', import.meta.url),
);
const lane = new RunnerLane(() => ({ GRADLE_USER_HOME, JAVA_HOME: process.env.JAVA_HOME }));

const [bill, cart] = ['bill/src/test/java/shop', 'cart/src/test/java/shop'];
const expected: Expected = {
  counts: [3, 1, 1],
  files: [`${bill}/BillTest.java`, `${cart}/CartTest.java`, `${cart}/TaxTest.java`],
  failure: {
    name: 'shop.BillTest::totals',
    message: 'expected: <4>',
    location: `${bill}/BillTest.java:5`,
  },
  filter: 'shop.CartTest$Empty::isFree',
  targets: { cart: [3, 0, 1], [`${cart}/CartTest.java`]: [2, 0, 1] },
  broken: {
    file: `${cart}/TaxTest.java`,
    text: '\nclass TaxTest { Nothing x; }\n',
    shows: 'TaxTest.java:',
  },
};

describe.runIf(hasPrograms('mvn', 'javac'))('Maven', () => {
  checkRunner(() => lane.project(MAVEN), {
    ...expected,
    leftovers: ['bill/target/', 'cart/target/'],
  });
});

describe.runIf(hasPrograms('gradle', 'javac'))('Gradle', () => {
  afterAll(() => lane.setUp(lane.sandbox.home, ['gradle', '--stop']));
  checkRunner(() => lane.project(GRADLE), expected);
});
