Feature: Talking

  Scenario: A player hears another in the same room
    Given I add player and character "Ann"
    And I add player and character "Bob"
    And the server is started
    When "Bob" logs on
    And I log on as "Ann"
    And I type "say Hello"
    Then "Bob" sees "Ann says"
    And "Bob" sees "Hello"
